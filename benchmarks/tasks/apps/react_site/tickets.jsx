// A click on a row opens its read-only page, which has an Edit button.
import {
  BooleanField, BooleanInput, Datagrid, List, NumberField, NumberInput, SearchInput, SelectInput, Show,
  SimpleShowLayout, TextField, TextInput, required,
} from "react-admin";

import { bulkActions, choices, forms } from "./shared";

const statuses = choices("Open", "Waiting", "Closed");
const priorities = choices("Low", "Normal", "High", "Urgent");

const filters = [
  <SearchInput source="q" alwaysOn />,
  <SelectInput source="status" choices={statuses} alwaysOn />,
  <SelectInput source="priority" choices={priorities} />,
];

const list = () => (
  <List filters={filters}>
    <Datagrid rowClick="show" bulkActionButtons={bulkActions}>
      <TextField source="id" />
      <TextField source="subject" />
      <TextField source="assignee" />
      <TextField source="status" />
      <TextField source="priority" />
      <NumberField source="hours_spent" />
    </Datagrid>
  </List>
);

const show = () => (
  <Show>
    <SimpleShowLayout>
      <TextField source="subject" />
      <TextField source="requester" />
      <TextField source="assignee" />
      <TextField source="status" />
      <TextField source="priority" />
      <NumberField source="hours_spent" />
      <BooleanField source="billable" />
      <TextField source="description" />
    </SimpleShowLayout>
  </Show>
);

const inputs = (
  <>
    <TextInput source="subject" validate={required()} />
    <TextInput source="requester" />
    <SelectInput source="assignee" choices={choices("Dana", "Emil", "Farah", "Gus")} />
    <SelectInput source="status" choices={statuses} defaultValue="Open" />
    <SelectInput source="priority" choices={priorities} defaultValue="Normal" />
    <NumberInput source="hours_spent" />
    <BooleanInput source="billable" />
    <TextInput source="description" multiline />
  </>
);

export default { list, show, ...forms(inputs), recordRepresentation: "subject" };
