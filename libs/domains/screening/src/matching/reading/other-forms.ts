import { BUSINESS_WORDS } from './business-words.js';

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
  george jorge giorgio dzhordzh georgy georg
  gregory grigory hryhoriy grisha
  helen elena yelena olena lena
  henry genrikh genri enrique henri heinrich harry hank
  igor ihor
  james dzheyms jim jimmy jamie
  john johann johannes hans juan jean giovanni jack johnny
  ivan vanya
  joseph jose giuseppe josef iosif joe joey pepe
  margaret maggie meg peggy
  maria mary marie masha
  michael miguel mikhail mykhailo maykl mike mick misha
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
  william guillermo wilhelm wm bill billy will liam
  abraham ibrahim avraham abe
  albert alberto bert
  alfred alfredo alf
  anastasia anastasiya nastya
  anna anne ann anya annie hanna nancy
  arthur arturo artur
  barbara varvara babs
  boris borys borya
  christopher cristobal christoph krzysztof chris kit
  daria darya dasha
  deborah debbie deb
  dolores lola
  donald don
  dorothy dorothea dot dolly
  douglas doug
  frederick friedrich federico frederic fred fritz
  gennady gennadiy gena
  gerald gerard gerry jerry
  guadalupe lupe
  ignacio ignatius nacho
  irina iryna irene ira
  isaac yitzhak ishaq ike
  jacob jakob yakov yaakov yaqub jacques jake
  jesus chuy chucho
  jonathan jon yonatan
  kenneth ken
  konstantin constantine kostiantyn kostya kostas
  lawrence laurence lorenzo laurent larry
  leonid lyonya
  louis luis luigi ludwig lewis lucho
  manuel emmanuel manolo manny
  matthew mateo matteo matthias mathieu matvei matt
  oleg oleh
  olga olha olya
  patricia trish patty
  patrick patricio paddy
  philip philippe felipe filippo phil
  raymond ramon ray
  rebecca becky
  ronald ron
  sarah sara sally
  solomon suleiman sulayman shlomo
  susan susanna sue susie
  svetlana svitlana sveta
  tatiana tatyana tetiana tanya
  theodore teodoro fyodor fedor theo
  victoria viktoria vicky vika
  vyacheslav viacheslav slava
  yuri yuriy yury yura
  pak park
  ri li lee yi rhee
  choe choi
  jong jung jeong chong chung
  un eun
  jae chae
  jin chin
  ji chi
  ju joo chu
  jun joon chun
  jang chang
  jo cho
  yong young yeong
  im lim rim
  ro roh no noh
  ryu yu yoo
  brothers bros
  saint st
  department dept
  university univ universitat universidad universite universita universitet
  airlines airline airways aerolineas
  factory plant fabrica fabrik zavod
  ministry ministerio ministere ministerium ministerstvo
  government govt`;

const FORMS = new Map(
  (FAMILIES + BUSINESS_WORDS)
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '))
    .flatMap((forms) => forms.map((form) => [form, forms] as const)),
);

/** Equal, by identity, for two forms of one word. */
export function formsOf(key: string): readonly string[] | undefined {
  return FORMS.get(key);
}
