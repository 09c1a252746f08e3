package dev.bloomcrawl.feature.content;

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

    /** Returns a formula's TeX, or the empty string if the page does not give it. */
    static String texOf(Element formula) {
        if (formula.nameIs("script")) {
            return formula.data();
        }
        Element annotation = formula.selectFirst("annotation[encoding=application/x-tex]");
        return annotation != null ? annotation.text() : formula.attr("alttext");
    }
}
