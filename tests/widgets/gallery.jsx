// One real widget for each `?widget=NAME`. Each reports its own value in `window.state`.
import * as Mui from "@mui/material";
import { SimpleTreeView, TreeItem } from "@mui/x-tree-view";
import * as Ant from "antd";
import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import jQuery from "jquery";
import "jquery-ui-dist/jquery-ui.css";
import noUiSlider from "nouislider";
import "nouislider/dist/nouislider.css";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import select2 from "select2";
import "select2/dist/css/select2.css";
import Sortable from "sortablejs";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";

window.jQuery = jQuery;
require("jquery-ui-dist/jquery-ui.js");

const root = document.getElementById("root");
const report = (value) => (window.state = value);
const countries = ["France", "Germany", "Ghana", ...Array.from({ length: 60 }, (_, n) => `Island ${n}`), "Zambia"];
const options = countries.map((value) => ({ value, label: value }));
const nativeSelect = `<label for=w>Country</label> <select id=w style="width:240px"><option value="">Choose…${countries.map((name) => `<option>${name}`).join("")}</select>`;
const dateField = "<label for=w>Start date</label> <input id=w>";
const react = (element) => () => createRoot(root).render(element);
const labelled = (text, element) => react(<><label htmlFor="w">{text}</label> {element}</>);
const html = (markup, start) => () => {
  root.innerHTML = markup;
  start(document.getElementById("w"));
};
const tree = [{ key: "docs", title: "Documents", children: [{ key: "reports", title: "Reports", children: [{ key: "q1", title: "First quarter" }] }] }, { key: "pictures", title: "Pictures" }];
const treeItems = (nodes) => nodes?.map(({ key, title, children }) => <TreeItem key={key} itemId={key} label={title}>{treeItems(children)}</TreeItem>);

const widgets = {
  select2: html(nativeSelect, (node) => {
    if (!jQuery.fn.select2) select2(window, jQuery);
    jQuery(node).select2().on("change", () => report(node.value));
  }),
  "tom-select": html(nativeSelect, (node) => new TomSelect(node, { onChange: report })),
  "react-select": labelled("Country", <ReactSelect inputId="w" options={options} onChange={(option) => report(option.value)} />),
  "mui-select": react(
    <Mui.TextField select label="Country" defaultValue="" sx={{ width: 240 }} onChange={(event) => report(event.target.value)}>
      {countries.map((name) => <Mui.MenuItem key={name} value={name}>{name}</Mui.MenuItem>)}
    </Mui.TextField>,
  ),
  "mui-autocomplete": react(<Mui.Autocomplete options={countries} onChange={(_, name) => report(name)} renderInput={(props) => <Mui.TextField {...props} label="Country" />} />),
  "ant-select": labelled("Country", <Ant.Select id="w" style={{ width: 240 }} options={options} onChange={report} />),
  "ant-search": labelled("Country", <Ant.Select id="w" showSearch style={{ width: 240 }} options={options} onChange={report} />),
  "ui-autocomplete": html("<label for=w>Country</label> <input id=w>", (node) => jQuery(node).autocomplete({ source: countries, select: (_, { item }) => report(item.value) })),

  flatpickr: html(dateField, (node) => flatpickr(node, { dateFormat: "d/m/Y", defaultDate: "15/01/2027", onChange: ([day]) => report(flatpickr.formatDate(day, "Y-m-d")) })),
  "ui-datepicker": html(dateField, (node) => jQuery(node).prop("readOnly", true).datepicker({ dateFormat: "yy-mm-dd", defaultDate: "2027-01-15", onSelect: report })),
  "ant-date": labelled("Start date", <Ant.DatePicker id="w" onChange={(_, text) => report(text)} />),

  nouislider: html("<p>Volume</p><div id=w></div>", (node) => noUiSlider.create(node, { start: 20, step: 5, range: { min: 0, max: 100 } }).on("update", ([value]) => report(Number(value)))),
  "mui-slider": react(<><p>Volume</p><Mui.Slider aria-label="Volume" defaultValue={20} step={5} onChange={(_, value) => report(value)} /></>),
  "ant-slider": react(<><p>Volume</p><Ant.Slider defaultValue={20} step={5} onChange={report} /></>),

  "mui-switch": react(<Mui.FormControlLabel label="Alerts" control={<Mui.Switch onChange={(_, on) => report(on)} />} />),
  "ant-switch": labelled("Alerts", <Ant.Switch id="w" onChange={report} />),

  "mui-tree": react(<SimpleTreeView onSelectedItemsChange={(_, key) => report(key)}>{treeItems(tree)}</SimpleTreeView>),
  "ant-tree": react(<Ant.Tree treeData={tree} onSelect={([key]) => report(key)} />),

  sortable: html(`<ul id=w>${["Wash", "Dry", "Fold", "Store"].map((name) => `<li style="padding:12px">${name}`).join("")}</ul>`, (node) =>
    Sortable.create(node, { animation: 150, onEnd: () => report([...node.children].map((row) => row.textContent).join(" ")) }),
  ),
  quill: html("<p>Description</p><div id=w><p>Old text</p></div>", (node) => {
    const editor = new Quill(node, { theme: "snow" });
    editor.on("text-change", () => report(editor.getText().trim()));
  }),
};

window.state = null;
widgets[new URLSearchParams(location.search).get("widget")]();
