package dev.bloomcrawl.pipeline.parse;

import java.util.regex.Pattern;

/** The labels by which a button says that it only shows more. A bare "More" is not one, as it usually opens a menu. */
public final class MoreLabels {
    /** Up to three words for what is shown, as in "Load more search results". Some words make it an action. */
    private static final String WHAT =
            "(?: (?!(?:and|und|et|y|e|en|и|to|like|often)(?!\\p{L})|version|draft|backup|credit|fund|money|akzept|accept|acept|acce[it])[\\p{L}\\d']+){0,3}";

    /** It matches a whole label whose blanks are collapsed, whatever its case. It reads the same in Java and in JavaScript. */
    public static final String REGEX = "^[^\\p{L}]*(?:"
            + String.join(
                    "|",
                    "read more|(?:load|show|view|see|display) (?:\\d+ )?(?:more|all|older|earlier|previous|next|remaining)"
                            + WHAT,
                    "(?:more|older) (?:results|posts|articles|stories|news|items|products|comments|replies|reviews|entries)",
                    "(?:mehr|weitere|alle|ältere)" + WHAT
                            + " (?:laden|anzeigen|zeigen|ansehen)|mehr lesen|weiterlesen|zeige mehr",
                    "(?:en )?(?:voir|afficher|charger|lire) (?:plus|davantage|tout|la suite)" + WHAT
                            + "|tout (?:voir|afficher)|plus de résultats",
                    "(?:ver|mostrar|cargar|carregar|leer|ler) (?:más|mais|tod[oa]s?|tudo)" + WHAT
                            + "|m(?:ás|ais) resultados",
                    "(?:mostra|carica|vedi|leggi) (?:di più|altr[oie]|tutt[oie])" + WHAT,
                    "(?:toon|laad|bekijk|lees) (?:meer|alles?)" + WHAT + "|meer" + WHAT + " (?:laden|tonen|weergeven)",
                    "(?:показать|загрузить|смотреть) (?:ещ[её]|больше|вс[её])" + WHAT,
                    "(?:もっと|さらに|続きを|すべて)(?:見る|みる|読む|表示(?:する)?|読み込む)",
                    "(?:加载|显示|查看|展开|載入|顯示)(?:更多|全部)\\p{L}{0,4}")
            + ")(?: ?\\([^)\\p{Sc}]*\\))?[^\\p{L}\\p{Sc}]*$";

    private static final int LONGEST = 200;
    private static final Pattern PATTERN = Pattern.compile(REGEX, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    private static final Pattern BLANKS = Pattern.compile("[\\h\\v]+");

    private MoreLabels() {}

    static boolean matches(String label) {
        return label.length() < LONGEST
                && PATTERN.matcher(BLANKS.matcher(label).replaceAll(" ").strip())
                        .matches();
    }
}
