package dev.bloomcrawl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.bloomcrawl.";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.bloomcrawl");

    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("model", ""),
            Map.entry("filter", ""),
            Map.entry("settings", ""),
            Map.entry("report", "model settings filter url store output engine"),
            Map.entry("url", "model settings"),
            Map.entry("config", "model settings url"),
            Map.entry("store", "model settings url"),
            Map.entry("frontier", "model settings filter store url"),
            Map.entry("fetch", "model settings url"),
            Map.entry("parse", "model settings url"),
            Map.entry("output", "model settings"),
            Map.entry("engine", "model settings filter config url store frontier fetch parse output"),
            Map.entry("lists", "model settings filter config url store output"),
            Map.entry("cli", "model settings filter config url store output engine lists report"));

    @Test
    void packagesUseOnlyThoseBelowThem() {
        for (JavaClass type : CLASSES) {
            String own = type.getPackageName().substring(ROOT.length());
            assertThat(MAY_USE).containsKey(own);
            List<String> used = type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getPackageName())
                    .filter(name -> name.startsWith(ROOT))
                    .map(name -> name.substring(ROOT.length()))
                    .toList();
            assertThat(used).as(type.getName()).isSubsetOf((own + " " + MAY_USE.get(own)).split(" ", -1));
        }
        slices().matching(ROOT + "(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void everyPackageIsNullChecked() {
        assertThat(CLASSES).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    @Test
    void librariesStayBehindTheirPackages() {
        Map.of(
                        "org.rocksdb..",
                        "store",
                        "picocli..",
                        "cli",
                        "ch.qos.logback..",
                        "cli",
                        "org.jsoup.parser..",
                        "parse",
                        "org.netpreserve..",
                        "output")
                .forEach((library, owner) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(ROOT + owner)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }
}
