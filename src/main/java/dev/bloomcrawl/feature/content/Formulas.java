package dev.bloomcrawl.feature.content;

import java.util.List;
import java.util.function.IntFunction;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Mathematical formulas. A page often has each twice: as MathML or TeX, and drawn for the eye. */
final class Formulas {
    private Formulas() {}

    static boolean isTexScript(Element element) {
        return element.nameIs("script") && element.attr("type").startsWith("math/tex");
    }

    /** Returns whether an element holds MathML, as the hidden wrapper of a drawn formula does. */
    static boolean wrapsOne(@Nullable Element element) {
        Element inner = element == null ? null : element.firstElementChild();
        return inner != null && inner.nameIs("math") && element != null && element.childrenSize() == 1;
    }

    /** Returns whether an element that is hidden from screen readers is the drawing of the MathML beside it. */
    static boolean isPictureOfOne(Element element) {
        return wrapsOne(element.previousElementSibling()) || wrapsOne(element.nextElementSibling());
    }

    /** Returns a formula's TeX: as the page gives it, or else made from its MathML. */
    static String texOf(Element formula) {
        if (formula.nameIs("script")) {
            return formula.data();
        }
        Element annotation = formula.selectFirst("annotation[encoding=application/x-tex]");
        return annotation != null
                ? annotation.text()
                : formula.hasAttr("alttext") ? formula.attr("alttext") : texOfMathMl(formula);
    }

    private static String texOfMathMl(Element element) {
        if (element.childrenSize() == 0) {
            String token = element.text().replace("\\", "\\backslash ").replaceAll("[{}$%&#_]", "\\\\$0");
            return element.normalName().startsWith("annotation")
                    ? ""
                    : element.nameIs("mtext") ? "\\text{" + token + "}" : token;
        }
        List<String> parts =
                element.children().stream().map(Formulas::texOfMathMl).toList();
        IntFunction<String> part = index -> "{" + (index < parts.size() ? parts.get(index) : "") + "}";
        String all = String.join("", parts);
        return switch (element.normalName()) {
            case "mfrac" -> "\\frac" + part.apply(0) + part.apply(1);
            case "msqrt" -> "\\sqrt{" + all + "}";
            case "mroot" -> "\\sqrt[" + part.apply(1) + "]" + part.apply(0);
            case "msup", "mover" -> part.apply(0) + "^" + part.apply(1);
            case "msub", "munder" -> part.apply(0) + "_" + part.apply(1);
            case "msubsup", "munderover" -> part.apply(0) + "_" + part.apply(1) + "^" + part.apply(2);
            case "mfenced" -> "(" + String.join(",", parts) + ")";
            case "mtable" -> "\\begin{matrix}" + String.join("\\\\", parts) + "\\end{matrix}";
            case "mtr" -> String.join("&", parts);
            case "mphantom", "annotation-xml" -> "";
            default -> all;
        };
    }
}
