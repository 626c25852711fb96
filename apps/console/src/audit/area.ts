import { IconShieldCheck } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

export default {
  order: 70,
  sections: [{ to: '/audit', label: 'Audit', icon: IconShieldCheck, roles: [Roles.auditors] }],
  routes: [
    page('audit', async () => (await import('./audit-page.js')).AuditPage),
    page('audit/cases/:id', async () => (await import('./audited-case-page.js')).AuditedCasePage),
  ],
} satisfies Area;
