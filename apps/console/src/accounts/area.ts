import { IconBuildingBank } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

export default {
  order: 25,
  sections: [
    {
      to: '/accounts',
      label: 'Accounts',
      icon: IconBuildingBank,
      roles: [Roles.payments, Roles.compliance, Roles.operators, Roles.auditors],
      also: ['/trial-balance'],
    },
  ],
  routes: [
    page('accounts', async () => (await import('./accounts-page.js')).AccountsPage),
    page('accounts/:id', async () => (await import('./account-page.js')).AccountPage),
    page('trial-balance', async () => (await import('./trial-balance-page.js')).TrialBalancePage),
  ],
} satisfies Area;
