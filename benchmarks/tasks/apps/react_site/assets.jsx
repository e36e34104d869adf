// Each row has Show, Edit and Delete buttons, and is not itself a link.
import {
  BooleanField, BooleanInput, Datagrid, DeleteButton, EditButton, List, NumberField, NumberInput, SearchInput,
  SelectInput, Show, ShowButton, SimpleShowLayout, TextField, TextInput, minValue, required,
} from "react-admin";

import { bulkActions, choices, forms } from "./shared";

const categories = choices("Computers", "Furniture", "Audio", "Kitchen");

const filters = [
  <SearchInput source="q" alwaysOn />,
  <SelectInput source="category" choices={categories} />,
  <TextInput source="location" />,
];

const list = () => (
  <List filters={filters}>
    <Datagrid rowClick={false} bulkActionButtons={bulkActions}>
      <TextField source="name" />
      <TextField source="category" />
      <TextField source="location" />
      <NumberField source="quantity" />
      <NumberField source="price" />
      <ShowButton />
      <EditButton />
      <DeleteButton mutationMode="pessimistic" />
    </Datagrid>
  </List>
);

const show = () => (
  <Show>
    <SimpleShowLayout>
      <TextField source="name" />
      <TextField source="serial_number" />
      <TextField source="category" />
      <TextField source="location" />
      <NumberField source="quantity" />
      <NumberField source="price" />
      <BooleanField source="insured" />
    </SimpleShowLayout>
  </Show>
);

const inputs = (
  <>
    <TextInput source="name" validate={required()} />
    <TextInput source="serial_number" />
    <SelectInput source="category" choices={categories} />
    <TextInput source="location" />
    <NumberInput source="quantity" validate={minValue(0)} />
    <NumberInput source="price" />
    <BooleanInput source="insured" />
  </>
);

export default { list, show, ...forms(inputs), recordRepresentation: "name" };
