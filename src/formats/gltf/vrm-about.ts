import type { About, Permissions } from '../../data/model/character.ts';

export type VrmMeta = Record<string, unknown>;

const VRM_LICENCE = /^https?:\/\/vrm\.dev\/licenses\/1\.0\/?$/;
const VROID_HUB = /^https:\/\/hub\.vroid\.com\/license\?/;

/** Some exporters write a field that was left empty as the word "undefined". */
const textOf = (value: unknown): string => (typeof value === 'string' && value !== 'undefined' ? value.trim() : '');

function useOf(value: unknown): Permissions['use'] {
  const text = textOf(value);
  return /^everyone$/i.test(text) ? 'everyone' : /licensed/i.test(text) ? 'licensed' : 'author';
}

function restrictionsOf(permissions: Permissions, otherTerms: string): string[] {
  const { use, commercial, modification } = permissions;
  const rules: [boolean | undefined, string][] = [
    [use === 'author', 'Only its author may use it as an avatar.'],
    [use === 'licensed', 'Only those with a licence may use it as an avatar.'],
    [permissions.redistribution === false, 'No redistribution.'],
    [modification === 'no', 'No changes.'],
    [modification === 'private', 'Changed copies may not be passed on.'],
    [commercial === 'no', 'No commercial use.'],
    [commercial === 'personal', 'No commercial use by companies.'],
    [!permissions.violence, 'No violent use.'],
    [!permissions.sexual, 'No sexual use.'],
    [permissions.politicalOrReligious === false, 'No political or religious use.'],
    [permissions.antisocialOrHate === false, 'No antisocial or hateful use.'],
    [permissions.credit, 'Credit is required.'],
    [otherTerms !== '', `Further terms are at ${otherTerms}`],
  ];
  return rules.filter(([holds]) => holds).map(([, sentence]) => sentence);
}

/** VRM 0.x leaves these to its licence, where 1.0 has fields for them. */
function termsOfLicence(name: string, url: string): Partial<Permissions> & { licence: string } {
  if (name === 'CC0') return { licence: name, redistribution: true, modification: 'yes', credit: false };
  if (name.startsWith('CC_BY')) {
    const modification = name.includes('_ND') ? 'private' : 'yes';
    const licence = name.replace('_', ' ').replaceAll('_', '-');
    return {
      licence,
      redistribution: true,
      modification,
      credit: true,
      ...(name.includes('_NC') && { commercial: 'no' }),
    };
  }
  if (name !== 'Other') return { licence: 'Redistribution prohibited', redistribution: false };
  if (!VROID_HUB.test(url)) return { licence: 'Other' };
  const terms = new URLSearchParams(url.slice(url.indexOf('?')));
  const redistribution = terms.get('redistribution') === 'allow';
  const isPersonal = terms.get('personal_commercial_use') === 'profit';
  return {
    licence: 'VRoid Hub conditions of use',
    commercial: terms.get('corporate_commercial_use') === 'allow' ? 'yes' : isPersonal ? 'personal' : 'no',
    redistribution,
    modification: terms.get('modification') !== 'allow' ? 'no' : redistribution ? 'yes' : 'private',
    credit: terms.get('credit') !== 'unnecessary',
  };
}

/** What is not stated is forbidden, as both versions' defaults have it. The misspelt names are the format's. */
export function aboutVrm0(meta: VrmMeta): About {
  const url = textOf(meta.otherLicenseUrl);
  const { licence, ...terms } = termsOfLicence(textOf(meta.licenseName), url);
  const permissions: Permissions = {
    use: useOf(meta.allowedUserName),
    commercial: meta.commercialUssageName === 'Allow' ? 'yes' : 'no',
    violence: meta.violentUssageName === 'Allow',
    sexual: meta.sexualUssageName === 'Allow',
    ...terms,
  };
  const otherTerms = [textOf(meta.otherPermissionUrl), url].find((link) => link && !VROID_HUB.test(link)) ?? '';
  return {
    title: textOf(meta.title),
    version: textOf(meta.version) || undefined,
    authors: [textOf(meta.author)].filter(Boolean),
    licence,
    licenceUrl: url || undefined,
    permissions,
    restrictions: restrictionsOf(permissions, otherTerms),
  };
}

export function aboutVrm1(meta: VrmMeta): About {
  const { commercialUsage, modification } = meta;
  const permissions: Permissions = {
    use: useOf(meta.avatarPermission),
    commercial: commercialUsage === 'corporation' ? 'yes' : commercialUsage === 'personalProfit' ? 'personal' : 'no',
    violence: meta.allowExcessivelyViolentUsage === true,
    sexual: meta.allowExcessivelySexualUsage === true,
    politicalOrReligious: meta.allowPoliticalOrReligiousUsage === true,
    antisocialOrHate: meta.allowAntisocialOrHateUsage === true,
    redistribution: meta.allowRedistribution === true,
    modification:
      modification === 'allowModificationRedistribution'
        ? 'yes'
        : modification === 'allowModification'
          ? 'private'
          : 'no',
    credit: meta.creditNotation !== 'unnecessary',
  };
  const url = textOf(meta.licenseUrl);
  return {
    title: textOf(meta.name),
    version: textOf(meta.version) || undefined,
    authors: [meta.authors].flat().map(textOf).filter(Boolean),
    licence: VRM_LICENCE.test(url) ? 'VRM Public License 1.0' : 'Other',
    licenceUrl: url || undefined,
    permissions,
    restrictions: restrictionsOf(permissions, textOf(meta.otherLicenseUrl)),
  };
}
