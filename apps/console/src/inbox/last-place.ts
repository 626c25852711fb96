const KEY = 'inbox-place';

/** The inbox's view, filters and page as this tab last showed them, so that leaving a case leads back there. */
export const lastPlace = {
  remember: (search: string) => sessionStorage.setItem(KEY, search),
  search: () => sessionStorage.getItem(KEY) ?? '',
};

export function backToInbox() {
  return { to: `/${lastPlace.search()}`, label: 'Back to the inbox' };
}
