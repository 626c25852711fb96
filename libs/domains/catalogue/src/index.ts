export { CATALOGUE, DOMAIN_NAMES, type DomainName, type Domains } from './catalogue.js';
export { connectDomains, domainSettings } from './connect-domains.js';
export { serveDomains } from './serve-domains.js';
