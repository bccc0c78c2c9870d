export const list = (text: string): string[] => text.split(', ');

/** Each nickname is the start of its name and of no other, so a search for it finds the right person. */
const NICKNAMES: Record<string, string> = {
  Alexandra: 'Alex',
  Benjamin: 'Ben',
  Christopher: 'Chris',
  Frederik: 'Fred',
  Gregory: 'Greg',
  Jennifer: 'Jen',
  Joshua: 'Josh',
  Matthias: 'Matt',
  Natalia: 'Nat',
  Rajesh: 'Raj',
  Samira: 'Sam',
  Stephanie: 'Steph',
  Theodora: 'Theo',
  Zachary: 'Zach',
};

export const FIRST_NAMES = [
  ...list(
    'Aisha, Bruno, Carmen, Dmitri, Elena, Farid, Greta, Hiro, Imani, Jonas, Keiko, Lars, Maya, Nadia, Omar, Priya, Quentin, Rosa, Stefan, Tariq, Uma, Victor, Wendy, Ximena, Yusuf, Zofia, Anton, Bianca, Colm, Esther',
  ),
  ...Object.keys(NICKNAMES),
];

export const SURNAMES = list(
  'Abara, Bergman, Castillo, Duarte, Eriksen, Fontaine, Gupta, Haddad, Ivanov, Jansen, Kowalski, Lindgren, Moreau, Novak, Okafor, Petrov, Quinn, Rossi, Sato, Tanaka, Usman, Varga, Weber, Yilmaz, Achterberg, Brandt, Costa, Delgado, Farouk, Horvath, Iqbal, Kimura, Larsen, Mensah, Nakamura, Oyelaran',
);

export const firstNameOf = (name: string): string => name.split(' ')[0] ?? name;

/** `Alexandra Novak` as `Alex`, and `Maya Chen` as `Maya`. */
export const nicknameOf = (name: string): string => NICKNAMES[firstNameOf(name)] ?? firstNameOf(name);
