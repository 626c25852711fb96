import type { ComponentProps } from 'react';
import { Loading } from '../ui/query-states.js';
import { useCode } from '../ui/use-code.js';
import type Form from './form.js';

/** form-js is larger than the rest of the console, so it is fetched when a form is first shown. */
export function LazyForm(props: ComponentProps<typeof Form>) {
  const code = useCode('form', () => import('./form.js'));
  return code ? <code.default {...props} /> : <Loading what="the form" />;
}
