import { Suspense, lazy, type ComponentProps } from 'react';
import { Loading } from '../ui/query-states.js';

const Form = lazy(() => import('./form.js'));

/** form-js is larger than the rest of the console, so it is fetched when a form is first shown. */
export function LazyForm(props: ComponentProps<typeof Form>) {
  return (
    <Suspense fallback={<Loading what="the form" />}>
      <Form {...props} />
    </Suspense>
  );
}
