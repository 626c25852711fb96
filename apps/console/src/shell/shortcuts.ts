import { useLocalStorage, useWindowEvent } from '@mantine/hooks';
import { useRef } from 'react';

const TYPED_INTO = 'textarea, select, input:not([type="checkbox"], [type="radio"])';
const STEPS: Partial<Record<string, number>> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Single keys get in the way of speech input, so they can be switched off. */
export function useShortcutsWanted() {
  return useLocalStorage({ key: 'shortcuts', defaultValue: true, getInitialValueInEffect: false });
}

/**
 * Moves between a table's rows, and works whichever control names the key in its `aria-keyshortcuts`: the one in
 * the row that has the focus, or else the first outside a table. Keys wait while somebody types or has a dialog open.
 */
export function useShortcuts(): void {
  const [wanted] = useShortcutsWanted();
  const field = useRef<HTMLElement>(null);
  useWindowEvent('keydown', (event) => {
    const { key, target } = event;
    if (!wanted || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof HTMLElement) || target.closest('[role="dialog"], [role="menu"]')) return;
    // A task can close in mid-sentence and take its form along. The rest of that sentence is no command.
    if (target === document.body && field.current?.isConnected === false && key !== 'Escape') return;
    field.current = target.matches(TYPED_INTO) && key !== 'Escape' ? target : null;
    if (target.matches(TYPED_INTO)) {
      if (key === 'Escape') target.blur();
      if (key !== 'ArrowDown' || target.role !== 'searchbox') return;
    }
    const step = STEPS[key];
    const control = step ? rowLink(target, step) : !event.repeat && controlFor(key, target);
    if (!control) return;
    event.preventDefault();
    if (!step && control.matches('button, a, [type="checkbox"]')) control.click();
    else (control.querySelector<HTMLElement>('input, textarea, select') ?? control).focus();
  });
}

function rowLink(from: HTMLElement, step: number): HTMLElement | undefined {
  if (from.matches('[type="radio"]')) return undefined;
  const links = [...document.querySelectorAll<HTMLElement>('[data-row-link]')];
  const row = from.closest('tr');
  return links[Math.max(0, links.findIndex((link) => row?.contains(link)) + step)];
}

function controlFor(key: string, from: HTMLElement): HTMLElement | null {
  const named = `[aria-keyshortcuts~="${CSS.escape(key)}"]`;
  return from.closest('tr')?.querySelector(named) ?? document.querySelector(`${named}:not(tbody *)`);
}
