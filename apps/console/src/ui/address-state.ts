import { useSearchParams } from 'react-router';

/** Filters that live in the address, so that they outlast a reload and can be shared. Defaults are left out of it. */
export function useAddressState<State extends Record<string, string>>(defaults: State) {
  const [search, setSearch] = useSearchParams();
  const state = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, search.get(name) ?? value]),
  ) as Record<keyof State, string>;

  function change(changes: Partial<Record<keyof State, string>>): void {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries<string | undefined>(changes)) {
      if (value === undefined || value === defaults[name]) next.delete(name);
      else next.set(name, value);
    }
    setSearch(next, { replace: true, preventScrollReset: true, flushSync: true });
  }
  return [state, change] as const;
}
