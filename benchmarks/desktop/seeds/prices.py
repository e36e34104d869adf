RATE = 0.2


def gross(net):
    tax = net * RATE
    return net + tax


print("debug")
print(gross(50))
