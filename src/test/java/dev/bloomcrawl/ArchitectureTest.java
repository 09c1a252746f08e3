package dev.bloomcrawl;

import dev.bloomcrawl.frontier.Frontier;
import dev.bloomcrawl.worker.PageFetcher;
import dev.bloomcrawl.worker.Step;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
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

    /** Any package may use these. */
    private static final String BASICS = "model system filter url config";

    private static final Map<String, String> MAY_USE = Map.ofEntries(
            Map.entry("model", ""),
            Map.entry("system", ""),
            Map.entry("filter", ""),
            Map.entry("url", ""),
            Map.entry("config", ""),
            Map.entry("store", ""),
            Map.entry("output", ""),
            Map.entry("parse", ""),
            Map.entry("extract", "worker parse fetch store output"), Map.entry("login", "render worker shard frontier scope fetch parse output"),
            Map.entry("scope", "store"),
            Map.entry("fetch", "scope"),
            Map.entry("frontier", "store"),
            Map.entry("render", "worker shard frontier scope store parse fetch output"),
            Map.entry("duplicates", "extract worker scope parse store output"),
            Map.entry("shard", "parse frontier scope store output"),
            Map.entry("worker", "shard frontier scope store fetch parse output"),
            Map.entry("crawldir", "store output"),
            Map.entry("sink", "scope worker shard crawldir store fetch parse output"),
            Map.entry("inspect", "duplicates crawldir scope store fetch output"),
            Map.entry("monitor", "inspect crawldir store fetch output"),
            Map.entry("audit", "worker parse inspect scope fetch store output"),
            Map.entry("report", "audit inspect scope store output"),
            Map.entry("site", "inspect scope store output"),
            Map.entry("export", "site inspect crawldir scope fetch parse extract store output"),
            Map.entry("lists", "store output"),
            Map.entry("engine", "audit duplicates extract login render site sink worker shard frontier scope store fetch output crawldir inspect monitor"),
            Map.entry("cluster", "engine worker shard frontier scope store output crawldir inspect"),
            Map.entry("root", "engine crawldir store"),
            Map.entry(
                    "cli",
                    "site audit export engine cluster lists report monitor inspect crawldir store fetch output"));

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
            assertThat(used)
                    .as(type.getName())
                    .isSubsetOf((own + " " + BASICS + " " + MAY_USE.get(own)).split(" ", -1));
        }
        slices().matching(ROOT + "(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theFilterPackageKnowsNothingOfCrawling() {
        classes()
                .that()
                .resideInAPackage(ROOT + "filter")
                .should()
                .onlyDependOnClassesThat(resideInAPackage(ROOT + "filter").or(resideOutsideOfPackage(ROOT + ".")))
                .check(CLASSES);
    }

    @Test
    void oneClassEndsEveryLease() {
        Set<String> endings = Set.of("done", "again", "giveBack", "park", "putOffFailure", "robotsLearned", "robotsMoved", "robotsFailed");
        assertThat(CLASSES.get(Frontier.class).getMethods().stream().filter(method -> endings.contains(method.getName())))
                .hasSameSizeAs(endings)
                .flatMap(JavaMethod::getCallsOfSelf)
                .map(call -> call.getOriginOwner().getSimpleName())
                .containsOnly("LeaseEnder");
    }

    @Test
    void oneClassListsTheStepsAndTheWaysToFetch() {
        assertThat(CLASSES.stream().filter(type -> !type.isInterface() && (type.isAssignableTo(Step.class) || type.isAssignableTo(PageFetcher.class))))
                .isNotEmpty()
                .allSatisfy(type -> assertThat(type.getConstructorCallsToSelf()).map(call -> call.getOriginOwner().getSimpleName()).containsExactly("Features"));
    }

    @Test void everyPackageIsNullChecked() {
        assertThat(CLASSES).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    @Test
    void librariesStayBehindTheirPackages() {
        Map.of(
                        "org.rocksdb..",
                        "store",
                        "org.apache.pdfbox..",
                        "extract",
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
