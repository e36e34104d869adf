INSERT INTO auth_group (id, name) VALUES (1, 'Editors'), (2, 'Support'), (3, 'Warehouse');

INSERT INTO auth_user
  (id, username, first_name, last_name, email, is_staff, is_superuser, is_active, password, date_joined)
SELECT *, 'plain$tulip-7', '2024-03-01 09:00:00' FROM (VALUES
  (1, 'ada', 'Ada', 'Quill', 'ada@example.test', 1, 1, 1),
  (2, 'gnovak', 'Greta', 'Novak', 'g.novak@example.test', 0, 0, 1),
  (3, 'tbrandt', 'Tomas', 'Brandt', 'tomas@example.test', 1, 0, 1),
  (4, 'iokafor', 'Ife', 'Okafor', 'ife@example.test', 0, 0, 1),
  (5, 'lmoreau', 'Luc', 'Moreau', 'luc@example.test', 1, 0, 1),
  (6, 'psingh', 'Priya', 'Singh', 'priya@example.test', 0, 0, 1),
  (7, 'hlund', 'Hanna', 'Lund', 'hanna@example.test', 0, 0, 0),
  (8, 'ytanaka', 'Yuki', 'Tanaka', 'yuki@example.test', 0, 0, 1));

INSERT INTO shop_tag (id, name, featured) VALUES
  (1, 'bestseller', 1), (2, 'clearance', 0), (3, 'eco', 1), (4, 'handmade', 0), (5, 'imported', 0), (6, 'winter', 0);

INSERT INTO shop_product (id, name, sku, category, price, stock, available, description) VALUES
  (1, 'Copper Kettle', 'KT-100', 'kitchen', 48.5, 12, 1, 'Holds two litres.'),
  (2, 'Steel Kettle', 'KT-110', 'kitchen', 31, 20, 1, ''),
  (3, 'Oak Cutting Board', 'KT-200', 'kitchen', 22.75, 35, 1, 'Oiled by hand.'),
  (4, 'Linen Apron', 'KT-300', 'kitchen', 19.9, 0, 0, ''),
  (5, 'Watering Can', 'GD-100', 'garden', 15.25, 44, 1, ''),
  (6, 'Pruning Shears', 'GD-200', 'garden', 27.4, 9, 1, 'For right-handed use.'),
  (7, 'Bird Feeder', 'GD-300', 'garden', 12.6, 27, 1, ''),
  (8, 'Clay Pot', 'GD-400', 'garden', 6.8, 130, 1, ''),
  (9, 'Desk Lamp', 'OF-100', 'office', 54, 7, 1, 'Bulb not included.'),
  (10, 'Fountain Pen', 'OF-200', 'office', 89.95, 4, 1, ''),
  (11, 'Cork Board', 'OF-300', 'office', 17.3, 16, 1, ''),
  (12, 'Paper Tray', 'OF-400', 'office', 8.45, 0, 0, '');

INSERT INTO shop_product_tags (product_id, tag_id) VALUES (1, 1), (1, 5), (3, 4), (5, 3), (10, 5);

INSERT INTO shop_order (id, number, customer, product_id, quantity, total, status, delivery, gift_wrap, note) VALUES
  (1, 1035, 'Mara Voss', 1, 1, 48.5, 'shipped', 'standard', 0, ''),
  (2, 1036, 'Owen Pike', 5, 2, 30.5, 'paid', 'standard', 0, ''),
  (3, 1037, 'Sofia Reyes', 9, 1, 54, 'cancelled', 'express', 0, ''),
  (4, 1038, 'Jonas Weber', 8, 10, 68, 'paid', 'pickup', 0, ''),
  (5, 1039, 'Amara Diallo', 10, 1, 89.95, 'new', 'standard', 1, 'Birthday present.'),
  (6, 1040, 'Ben Carter', 3, 2, 45.5, 'paid', 'express', 0, ''),
  (7, 1041, 'Lena Horvat', 7, 3, 37.8, 'new', 'standard', 0, ''),
  (8, 1042, 'Kofi Mensah', 6, 3, 82.2, 'paid', 'standard', 0, ''),
  (9, 1043, 'Nina Falk', 2, 1, 31, 'shipped', 'express', 1, ''),
  (10, 1044, 'Ravi Patel', 11, 4, 69.2, 'new', 'standard', 0, ''),
  (11, 1045, 'Elsa Berg', 1, 2, 97, 'new', 'standard', 0, ''),
  (12, 1046, 'Hugo Lamb', 5, 1, 15.25, 'cancelled', 'pickup', 0, ''),
  (13, 1047, 'Tara Quinn', 9, 2, 108, 'paid', 'standard', 0, 'Ring twice.'),
  (14, 1048, 'Milo Strand', 8, 5, 34, 'shipped', 'standard', 0, '');
