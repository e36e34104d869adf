CREATE TABLE birds (id INTEGER PRIMARY KEY, name TEXT, family TEXT, habitat TEXT, wingspan_cm INTEGER, weight_g INTEGER);
INSERT INTO birds (name, family, habitat, wingspan_cm, weight_g) VALUES
  ('Barn Owl', 'Owls', 'farmland', 89, 330), ('Tawny Owl', 'Owls', 'woodland', 99, 470),
  ('Little Owl', 'Owls', 'farmland', 56, 180), ('Grey Heron', 'Herons', 'wetland', 185, 1500),
  ('Little Egret', 'Herons', 'wetland', 92, 450), ('Bittern', 'Herons', 'wetland', 130, 1200),
  ('Mallard', 'Ducks', 'wetland', 90, 1100), ('Teal', 'Ducks', 'wetland', 61, 340),
  ('Eider', 'Ducks', 'coast', 94, 2200), ('Goldfinch', 'Finches', 'farmland', 24, 17),
  ('Bullfinch', 'Finches', 'woodland', 26, 21), ('Siskin', 'Finches', 'woodland', 22, 15),
  ('Curlew', 'Waders', 'coast', 91, 850), ('Dunlin', 'Waders', 'coast', 40, 48),
  ('Lapwing', 'Waders', 'farmland', 84, 230), ('Oystercatcher', 'Waders', 'coast', 83, 540),
  ('Woodcock', 'Waders', 'woodland', 58, 280);
CREATE VIRTUAL TABLE birds_fts USING fts5 (name, family, content="birds");
INSERT INTO birds_fts (birds_fts) VALUES ('rebuild');

CREATE TABLE sightings (
  id INTEGER PRIMARY KEY, date TEXT, bird_id INTEGER REFERENCES birds (id), site TEXT, observer TEXT, flock_size INTEGER
);
WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 130)
INSERT INTO sightings SELECT
  n,
  date('2024-03-01', (n / 2) || ' days'),
  n * 5 % 17 + 1,
  '["Mill Pond", "North Marsh", "Beacon Hill", "Salt Flats"]' ->> (n * n % 23 % 4),
  '["Imogen", "Farid", "Wen", "Oskar", "Bea"]' ->> (n * 7 % 19 % 5),
  n * 37 % 131
FROM counter;

CREATE TABLE weather (
  id INTEGER PRIMARY KEY, date TEXT, station TEXT, sky TEXT, max_temp REAL, rain_mm REAL, wind_kph INTEGER
);
WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 60)
INSERT INTO weather SELECT
  n,
  date('2024-04-01', ((n - 1) / 3) || ' days'),
  '["Harbour", "Airfield", "Summit"]' ->> (n % 3),
  '["clear", "cloudy", "fog", "showers"]' ->> (n * n % 13 % 4),
  (40 + n * 53 % 151) / 10.0,
  n * 29 % 97 / 10.0,
  n * 17 % 61 + 3
FROM counter;
