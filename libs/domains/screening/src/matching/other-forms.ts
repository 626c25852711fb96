/** On each line, forms of one word that no rule joins: a name in other languages and among friends, or an abbreviation. */
const FAMILIES = `
  alexander alejandro alessandro aleksandr aliaksandr oleksandr iskander sasha sandro sandy alex
  alexei oleksiy oleksii alyosha lyosha
  andrew andreas andres andrei andriy andrzej andy drew
  anthony antonio anton antoine tony toni
  benjamin ben benny
  catherine katherine ekaterina yekaterina kateryna katya kate katie kathy cathy
  charles carlos carl karl charlie chuck
  daniel dan danny
  david dave
  dmitry dmitri dmytro dima
  edward eduardo eduard eddie ed ted ned
  elizabeth elisabeth liz lisa beth betty
  eugene evgeny yevgeny yevhen zhenya
  francis francisco francesco francois frank paco pancho
  george jorge giorgio georgy georg
  gregory grigory hryhoriy grisha
  helen elena yelena olena lena
  henry enrique henri heinrich harry hank
  igor ihor
  james jim jimmy jamie
  john johann johannes hans juan jean giovanni jack johnny
  ivan vanya
  joseph jose giuseppe josef iosif joe joey pepe
  margaret maggie meg peggy
  maria mary marie masha
  michael miguel mikhail mykhailo mike mick misha
  mohammed muhammad mohamed mohammad mehmet magomed mohd muhd md
  natalia natalya natasha
  nicholas nicolas nikolai nikolay mykola nick kolya
  paul pablo paolo pavel pavlo pasha
  peter pedro pierre pietro pyotr petr petro pete
  richard ricardo rick dick
  robert roberto bob bobby rob
  sergei sergey serhiy serhii sergio seryozha
  stephen steven stefan esteban stepan steve
  samuel sam
  timothy tim
  thomas tomas tom tommy
  vladimir volodymyr wladimir volodya vova
  william guillermo wilhelm bill billy will liam
  pak park
  ri li lee yi rhee
  choe choi
  jong jung jeong chong chung
  un eun
  brothers bros
  saint st
  department dept
  government govt`;

const FORMS = new Map(
  FAMILIES.trim()
    .split('\n')
    .map((line) => line.trim().split(' '))
    .flatMap((forms) => forms.map((form) => [form, forms] as const)),
);

/** Equal, by identity, for two forms of one word. */
export function formsOf(key: string): readonly string[] | undefined {
  return FORMS.get(key);
}
