package dev.bloomcrawl;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
            Map.entry("system", ""),
            Map.entry("settings", ""),
            Map.entry("report", "model settings filter url store output engine"),
            Map.entry("url", "model settings"),
            Map.entry("config", "model settings url"),
            Map.entry("store", "model settings system url"),
            Map.entry("frontier", "model settings filter store url"),
            Map.entry("fetch", "model settings system url"),
            Map.entry("parse", "model settings system url"),
            Map.entry("output", "model settings"),
            Map.entry("engine", "model settings system filter config url store frontier fetch parse output"),
            Map.entry("lists", "model settings filter config url store output"),
            Map.entry("monitor", "model url store output engine settings"),
            Map.entry("runner", "model settings config engine monitor"),
            Map.entry("cluster", "model settings system frontier config url store output engine"),
            Map.entry("root", "model config url store engine runner"),
            Map.entry(
                    "cli",
                    "model settings system fetch filter config url store output engine lists report monitor runner cluster"));

    @Test
    void packagesUseOnlyThoseBelowThem() {
        for (JavaClass type : CLASSES) {
            String own = shortName(type.getPackageName());
            assertThat(MAY_USE).containsKey(own);
            List<String> used = type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getPackageName())
                    .filter(name -> (name + ".").startsWith(ROOT))
                    .map(ArchitectureTest::shortName)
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
                        "output",
                        "io.micrometer..",
                        "monitor",
                        "org.apache.kafka..",
                        "cluster")
                .forEach((library, owner) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(ROOT + owner)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }

    @Test
    void onlyTheCommandLineTouchesTheProcess() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + "cli")
                .should()
                .callMethod(Runtime.class, "addShutdownHook", Thread.class)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .check(CLASSES);
    }

    @Test
    void theApiNamesNoTypeThatIsNotApi() {
        Set<String> api = Set.of("root", "model", "filter");
        assertThat(CLASSES.stream()
                        .filter(type -> api.contains(shortName(type.getPackageName()))
                                && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getPackageName)
                        .filter(name -> (name + ".").startsWith(ROOT))
                        .map(ArchitectureTest::shortName))
                .hasSameElementsAs(api);
    }

    private static String shortName(String packageName) {
        return packageName.startsWith(ROOT) ? packageName.substring(ROOT.length()) : "root";
    }
}
