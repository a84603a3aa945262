// Command lines go into statistics, which people pass on. These functions hide what may be a secret in one.

const HIDDEN = "***";

/** The options that hand `name=value` to a job or a cluster. The setting may be part of the same word. */
const SETTING_FLAG = /^(?:-D|--?(?:D|define|cmdenv|jobconf|spark-conf|sparkConf)(?:=|$))/;
const URL_USER = /(?<=:\/\/)[^\s/]+(?=@)/g;
const SECRET_NAME = String.raw`(?:passw(?:or)?d|secret|token|credential|(?:api|access|private)[_.-]?key)[\w.-]*`;
const BEFORE_SECRET = String.raw`${SECRET_NAME}=|--[\w-]*?${SECRET_NAME} +|\bBearer +`;
const SECRET = new RegExp(String.raw`(${BEFORE_SECRET})(?:"[^"]*"|'[^']*'|[^\s&'"]+)`, "gi");

/** Hides the user and password of a URL, and any value whose name speaks of a secret. */
export function textWithoutSecrets(text: string): string {
  return text.replace(URL_USER, HIDDEN).replace(SECRET, `$1${HIDDEN}`);
}

/** Also hides the values of all settings, such as those of `-D`, since nothing tells which are harmless. */
export function argumentsWithoutSecrets(words: readonly string[]): string[] {
  // On Hadoop's command lines, one flag may have many settings.
  const takesMany = words.includes("streaming") || words.includes("hadoop");
  let expectsSetting = false;
  return words.map((word) => {
    const flag = SETTING_FLAG.exec(word)?.[0] ?? "";
    const isSetting = flag !== "" || (expectsSetting && !word.startsWith("-"));
    expectsSetting = isSetting && (takesMany || word === flag);
    const equals = word.indexOf("=", flag.length + 1);
    return isSetting && equals >= 0 ? word.slice(0, equals + 1) + HIDDEN : textWithoutSecrets(word);
  });
}
