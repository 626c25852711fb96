import { IconShieldSearch } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

const roles = [Roles.compliance, Roles.supervisors, Roles.operators, Roles.auditors];

export default {
  order: 40,
  sections: [{ to: '/screening', label: 'Screening', icon: IconShieldSearch, roles }],
  routes: [
    page('screening', async () => (await import('./lists-page.js')).ListsPage),
    page('screening/lists/:source/:version', async () => (await import('./version-page.js')).VersionPage),
    page('screening/try', async () => (await import('./try-page.js')).TryPage),
    page('screening/clearances', async () => (await import('./clearances-page.js')).ClearancesPage),
    page('screening/hits', async () => (await import('./hits-page.js')).HitsPage),
  ],
} satisfies Area;
