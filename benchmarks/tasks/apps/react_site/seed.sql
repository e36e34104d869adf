CREATE TABLE contacts (
  id INTEGER PRIMARY KEY, name TEXT, company TEXT, email TEXT, phone TEXT, city TEXT, type TEXT,
  newsletter BOOLEAN DEFAULT 0, notes TEXT
);
INSERT INTO contacts VALUES
  (1, 'Marta Lindqvist', 'Fjord Freight', 'marta@fjord.test', '555-0101', 'Bergen', 'Supplier', 1, NULL),
  (2, 'Caleb Osei', 'Brightleaf', 'caleb@brightleaf.test', '555-0102', 'Leeds', 'Customer', 0, NULL),
  (3, 'Noor Haddad', 'Cedar Print', 'noor@cedar.test', '555-0103', 'Lyon', 'Partner', 1, 'Prefers mornings'),
  (4, 'Pavel Dvorak', 'Ironwood', 'pavel@ironwood.test', '555-0104', 'Brno', 'Supplier', 0, NULL),
  (5, 'Ines Duarte', 'Azul Tiles', 'ines@azul.test', '555-0105', 'Porto', 'Customer', 1, NULL),
  (6, 'Henrik Moller', 'Northlight', 'henrik@northlight.test', '555-0106', 'Aarhus', 'Customer', 0, 'On leave'),
  (7, 'Ruth Adeyemi', 'Kestrel Legal', 'ruth@kestrel.test', '555-0107', 'Leeds', 'Partner', 0, NULL),
  (8, 'Diego Salas', 'Solano Foods', 'diego@solano.test', '555-0108', 'Seville', 'Supplier', 1, NULL),
  (9, 'Mei Zhou', 'Lantern Media', 'mei@lantern.test', '555-0109', 'Ghent', 'Customer', 1, NULL),
  (10, 'Arjun Rao', 'Pinwheel', 'arjun@pinwheel.test', '555-0110', 'Lyon', 'Customer', 0, NULL),
  (11, 'Fiona Gallagher', 'Harbour Books', 'fiona@harbour.test', '555-0111', 'Cork', 'Customer', 0, NULL),
  (12, 'Stefan Ilic', 'Danube Glass', 'stefan@danube.test', '555-0112', 'Graz', 'Supplier', 1, NULL),
  (13, 'Olga Petrenko', 'Sunfield', 'olga@sunfield.test', '555-0113', 'Tartu', 'Partner', 0, NULL),
  (14, 'Walter Kimani', 'Acacia Tours', 'walter@acacia.test', '555-0114', 'Basel', 'Customer', 1, NULL);

CREATE TABLE tickets (
  id INTEGER PRIMARY KEY, subject TEXT, requester TEXT, assignee TEXT, status TEXT, priority TEXT, hours_spent REAL,
  billable BOOLEAN DEFAULT 0, description TEXT
);
INSERT INTO tickets VALUES
  (1, 'Printer jams on tray 2', 'Caleb Osei', 'Dana', 'Open', 'Normal', 1.5, 0, 'Only with thick paper'),
  (2, 'VPN drops every hour', 'Mei Zhou', 'Emil', 'Waiting', 'High', 4, 1, NULL),
  (3, 'Invoice shows wrong VAT', 'Ines Duarte', 'Farah', 'Open', 'Urgent', 2, 0, NULL),
  (4, 'Password reset for intern', 'Ruth Adeyemi', 'Gus', 'Closed', 'Low', 0.25, 0, NULL),
  (5, 'Meeting room screen flickers', 'Arjun Rao', 'Dana', 'Open', 'Low', 0.5, 0, 'Cable already swapped'),
  (6, 'Website form sends no mail', 'Noor Haddad', 'Emil', 'Open', 'High', 6, 1, NULL),
  (7, 'Badge reader offline', 'Pavel Dvorak', 'Gus', 'Waiting', 'Normal', 3, 0, NULL),
  (8, 'Backup job failed', 'Henrik Moller', 'Farah', 'Closed', 'Urgent', 9.5, 1, NULL),
  (9, 'New starter needs laptop', 'Diego Salas', 'Dana', 'Waiting', 'Normal', 1, 0, NULL),
  (10, 'Shared calendar missing', 'Marta Lindqvist', 'Gus', 'Open', 'Normal', 0.75, 1, NULL),
  (11, 'Phone line crackles', 'Fiona Gallagher', 'Emil', 'Closed', 'Low', 2.5, 0, NULL),
  (12, 'Licence renewal overdue', 'Stefan Ilic', 'Farah', 'Open', 'High', 1.25, 1, NULL),
  (13, 'Scanner driver crashes', 'Olga Petrenko', 'Dana', 'Waiting', 'Low', 12, 0, NULL),
  (14, 'Guest wifi too slow', 'Walter Kimani', 'Gus', 'Closed', 'Normal', 5, 0, NULL);

CREATE TABLE assets (
  id INTEGER PRIMARY KEY, name TEXT, serial_number TEXT, category TEXT, location TEXT, quantity INTEGER, price REAL,
  insured BOOLEAN DEFAULT 0
);
INSERT INTO assets VALUES
  (1, 'Standing Desk', 'SD-4471', 'Furniture', 'Studio', 6, 420, 1),
  (2, 'Conference Speaker', 'CS-0932', 'Audio', 'Boardroom', 2, 189.5, 0),
  (3, 'Espresso Machine', 'EM-7718', 'Kitchen', 'Canteen', 1, 760, 1),
  (4, 'Travel Laptop', 'TL-2205', 'Computers', 'Storeroom', 5, 980, 1),
  (5, 'Swivel Chair', 'SC-3340', 'Furniture', 'Studio', 24, 135, 0),
  (6, 'Wireless Headset', 'WH-6109', 'Audio', 'Reception', 11, 74.9, 0),
  (7, 'Docking Station', 'DS-8852', 'Computers', 'Storeroom', 14, 112, 0),
  (8, 'Water Cooler', 'WC-1267', 'Kitchen', 'Lobby', 3, 245, 0),
  (9, 'Filing Cabinet', 'FC-5583', 'Furniture', 'Archive', 8, 159, 0),
  (10, 'Curved Monitor', 'CM-9024', 'Computers', 'Studio', 9, 310, 1),
  (11, 'Lapel Microphone', 'LM-4816', 'Audio', 'Boardroom', 4, 58, 0),
  (12, 'Toaster', 'TO-3397', 'Kitchen', 'Canteen', 7, 29.5, 0),
  (13, 'Rack Server', 'RS-7045', 'Computers', 'Basement', 10, 2350, 1),
  (14, 'Coat Stand', 'CT-1158', 'Furniture', 'Lobby', 12, 45, 0);
