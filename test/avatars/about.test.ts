import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';
import { statsOf } from './prefabs.ts';
import { squareGltf } from './support.ts';

const test = suite("a VRM's terms");

async function aboutOf(extension, meta) {
  const file = JSON.stringify({ ...JSON.parse(squareGltf()), extensions: { [extension]: { meta } } });
  return (await statsOf(sandbox({ 'a.gltf': file }).path('a.gltf'))).about;
}

test('both versions give the same terms in the same words', async () => {
  const hub =
    'https://hub.vroid.com/license?corporate_commercial_use=disallow&personal_commercial_use=profit&credit=necessary&modification=allow&redistribution=disallow';
  const old = await aboutOf('VRM', {
    title: 'ミカ',
    author: 'Aoi',
    allowedUserName: 'ExplicitlyLicensedPerson',
    violentUssageName: 'Allow',
    licenseName: 'Other',
    otherLicenseUrl: hub,
  });
  const current = await aboutOf('VRMC_vrm', {
    name: 'ミカ',
    authors: ['Aoi'],
    licenseUrl: 'https://vrm.dev/licenses/1.0/',
    avatarPermission: 'onlySeparatelyLicensedPerson',
    allowExcessivelyViolentUsage: true,
    commercialUsage: 'personalProfit',
    modification: 'allowModification',
  });
  const shared = {
    use: 'licensed',
    commercial: 'personal',
    violence: true,
    sexual: false,
    redistribution: false,
    modification: 'private',
    credit: true,
  };
  assert.equal(
    [old.title, old.authors, old.licence, old.permissions],
    ['ミカ', ['Aoi'], 'VRoid Hub conditions of use', shared],
  );
  assert.equal(
    [current.title, current.authors, current.licence, current.permissions],
    ['ミカ', ['Aoi'], 'VRM Public License 1.0', { ...shared, politicalOrReligious: false, antisocialOrHate: false }],
  );
  assert.ok(old.restrictions.every((sentence) => current.restrictions.includes(sentence)));
});

test('what is not stated is forbidden', async () => {
  for (const extension of ['VRM', 'VRMC_vrm']) {
    const { restrictions } = await aboutOf(extension, { title: 7, authors: null });
    assert.equal(restrictions.slice(0, 2), ['Only its author may use it as an avatar.', 'No redistribution.']);
  }
});

test('a Creative Commons licence gives its own terms', async () => {
  const meta = { allowedUserName: 'Everyone', commercialUssageName: 'Allow', licenseName: 'CC_BY_NC_ND' };
  const { licence, permissions } = await aboutOf('VRM', meta);
  assert.equal(
    [licence, permissions.use, permissions.commercial, permissions.redistribution],
    ['CC BY-NC-ND', 'everyone', 'no', true],
  );
});

test.run();
