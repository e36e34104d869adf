#include <stdio.h>

int main(void)
{
	int cnt = 0;
	int cnt_max = 3;
	while (cnt < cnt_max)
		cnt++;
	printf("%d\n", cnt);
	return 0;
}
