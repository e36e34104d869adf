import { BulkDeleteButton, Create, Edit, SimpleForm } from "react-admin";

export const choices = (...names) => names.map((name) => ({ id: name, name }));

export const bulkActions = <BulkDeleteButton mutationMode="pessimistic" />;

// The edit and create pages over the same inputs. Both return to the list on saving.
export const forms = (inputs) => ({
  edit: () => (
    <Edit mutationMode="pessimistic">
      <SimpleForm>{inputs}</SimpleForm>
    </Edit>
  ),
  create: () => (
    <Create redirect="list">
      <SimpleForm>{inputs}</SimpleForm>
    </Create>
  ),
});
