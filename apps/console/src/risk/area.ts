import { IconGauge } from '@tabler/icons-react';
import { page, type Area } from '../area.js';
import { Roles } from '../session/person.js';

const roles = [Roles.compliance, Roles.operators, Roles.auditors];

export default {
  order: 45,
  sections: [{ to: '/risk-rules', label: 'Risk rules', icon: IconGauge, roles }],
  routes: [page('risk-rules/:version?', async () => (await import('./risk-rules-page.js')).RiskRulesPage)],
} satisfies Area;
