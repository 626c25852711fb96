import { IconArrowsExchange } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

export default {
  order: 20,
  sections: [
    {
      to: '/payments',
      label: 'Payments',
      icon: IconArrowsExchange,
      roles: [Roles.payments, Roles.compliance, Roles.operators, Roles.auditors],
      also: ['/files', '/statement'],
    },
  ],
  routes: [
    page('payments', async () => (await import('./search-page.js')).SearchPage),
    page('payments/:id', async () => (await import('./payment-page.js')).PaymentPage),
    page('files', async () => (await import('./files/files-page.js')).FilesPage),
    page('files/:id', async () => (await import('./files/file-page.js')).FilePage),
    page('statement', async () => (await import('./statements/statement-page.js')).StatementPage),
  ],
} satisfies Area;
