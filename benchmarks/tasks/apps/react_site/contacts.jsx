// A click on a row opens its form.
import {
  BooleanField, BooleanInput, Datagrid, List, SearchInput, SelectInput, TextField, TextInput, email, required,
} from "react-admin";

import { bulkActions, choices, forms } from "./shared";

const types = choices("Customer", "Supplier", "Partner");

const filters = [
  <SearchInput source="q" alwaysOn />,
  <SelectInput source="type" choices={types} />,
  <TextInput source="city" />,
];

const list = () => (
  <List filters={filters}>
    <Datagrid rowClick="edit" bulkActionButtons={bulkActions}>
      <TextField source="name" />
      <TextField source="company" />
      <TextField source="city" />
      <TextField source="phone" />
      <TextField source="type" />
      <BooleanField source="newsletter" />
    </Datagrid>
  </List>
);

const inputs = (
  <>
    <TextInput source="name" validate={required()} />
    <TextInput source="company" />
    <TextInput source="email" validate={email()} />
    <TextInput source="phone" />
    <TextInput source="city" />
    <SelectInput source="type" choices={types} />
    <BooleanInput source="newsletter" />
    <TextInput source="notes" multiline />
  </>
);

export default { list, ...forms(inputs), recordRepresentation: "name" };
