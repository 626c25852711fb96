import type { FormSchema } from '../../api/shapes.js';
import Form from '../../forms/form.js';
import classes from './compare.module.css';

const ignore = () => undefined;

/** A form as its task will show it. It can be tried, and sends nothing. */
export default function FormPreview({ name, text }: { name: string; text: string }) {
  return (
    <div className={classes.preview}>
      <Form
        label={`Preview of ${name}`}
        schema={JSON.parse(text) as FormSchema}
        values={{}}
        submitLabel="Try its checks"
        busy={false}
        onChange={ignore}
        onSubmit={ignore}
      />
    </div>
  );
}
