import { useState } from 'react';
import type { Values } from '../api/shapes.js';
import { useSignedIn } from '../session/signed-in.js';

/**
 * What this person has typed in one place, and no service has yet. It is in the tab's session storage, so it outlasts
 * a reload and a trip to the sign-in provider, and goes when they sign out or close the tab.
 */
export function useUnsent(place: string) {
  const key = keyOf(useSignedIn().person.subject, place);
  const read = () => JSON.parse(sessionStorage.getItem(key) ?? '{}') as Values;
  return {
    read,
    change: (changed: Values) => sessionStorage.setItem(key, JSON.stringify({ ...read(), ...changed })),
    discard: () => sessionStorage.removeItem(key),
  };
}

/** All that is unsent in the places that begin with `prefix`, by the rest of each place's name. */
export function unsentUnder(subject: string, prefix: string): [string, Values][] {
  const start = keyOf(subject, prefix);
  return Object.entries<string>(sessionStorage)
    .filter(([key]) => key.startsWith(start))
    .map(([key, values]) => [key.slice(start.length), JSON.parse(values) as Values]);
}

const keyOf = (subject: string, place: string) => `unsent/${encodeURIComponent(subject)}/${place}`;

/** The same for one field, as a state. */
export function useUnsentText(place: string): [string, (text: string) => void] {
  const unsent = useUnsent(place);
  const [text, setText] = useState(() => (unsent.read().text as string | undefined) ?? '');
  return [
    text,
    (typed) => {
      setText(typed);
      if (typed) unsent.change({ text: typed });
      else unsent.discard();
    },
  ];
}
