import type { KeyboardEvent } from 'react';

/** For `onKeyDown`: Ctrl+Enter, or ⌘+Enter, submits from any field, since Enter alone begins a new line. */
export function onSubmitKey<Target>(submit: (target: Target) => void) {
  return (event: KeyboardEvent<Target>) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    submit(event.currentTarget);
  };
}

export const submitFormOnKey = onSubmitKey<HTMLFormElement>((form) => form.requestSubmit());
