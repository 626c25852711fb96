/** What a business is or does. On each line, one such word with its abbreviations and in other languages. */
export const BUSINESS_WORDS = `
  group grp grupo groupe gruppe gruppo gruppa grupa groep grubu
  holding holdings hldg hldgs kholding
  bank banco banque banca banka bankasi
  trading trade traders trdg handel ticaret tic torgovyy torgovaya torgovlya
  international intl internacional internationale internazionale mezhdunarodnyy mezhdunarodnaya uluslararasi
  national natl nacional nationale nazionale natsionalnyy natsionalnaya
  industries industry industrial inds industrie industria industrias sanayi promyshlennyy promyshlennaya
  services service svc svcs servicios servicos servizi hizmetleri
  solutions soluciones solucoes
  systems sistemas systemes systeme sistemy
  enterprise enterprises empresa entreprise predpriyatie predpriyatiye
  management mgmt mgt
  investment investments inversiones investimentos investissement investissements yatirim
  fund fonds fondo fundo
  finance financial financiera financiere finanz finansovaya
  insurance seguros assurance assurances versicherung sigorta strakhovaya
  development desarrollo developpement razvitiya
  construction construcciones constructora insaat stroitelnaya
  engineering engg ingenieria ingenierie muhendislik
  technology technologies tech tecnologia technologie tekhnologii teknoloji
  shipping naviera reederei denizcilik
  transport transportation transportes transports trasporti
  logistics logistica logistique logistik logistika lojistik
  energy energia energie energiya enerji
  foundation fdn fundacion fondation fondazione stiftung stichting
  association assn assoc asociacion associazione assotsiatsiya
  organization organisation org organizacion organizatsiya
  society sociedad societe societa
  center centre ctr centro zentrum tsentr
  institute inst institut instituto istituto
  agency agencia agence agentur agentstvo
  commercial comercial commerciale kommercheskiy
  products productos produits`;
