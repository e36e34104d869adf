import jsonServerProvider from "ra-data-json-server";
import { Admin, Resource } from "react-admin";
import { createRoot } from "react-dom/client";

import assets from "./assets";
import contacts from "./contacts";
import tickets from "./tickets";

createRoot(document.getElementById("root")).render(
  <Admin dataProvider={jsonServerProvider("/api")} title="Office desk" disableTelemetry>
    <Resource name="contacts" {...contacts} />
    <Resource name="tickets" {...tickets} />
    <Resource name="assets" {...assets} />
  </Admin>,
);
