package dev.bloomcrawl;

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
import dev.bloomcrawl.core.frontier.Frontier;
import dev.bloomcrawl.pipeline.PageFetcher;
import dev.bloomcrawl.pipeline.Step;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.bloomcrawl.";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.bloomcrawl");

    /** From the bottom up. A class may use only its own group and those before it. */
    private static final List<String> GROUPS =
            List.of("model", "filter", "base", "core", "fetch", "pipeline", "output", "feature", "job", "root", "cli");

    /** Features know nothing of each other, but for these. */
    private static final Map<String, List<String>> BUILDS_ON =
            Map.of("login", List.of("render"), "copies", List.of("content", "learn"), "report", List.of("audit"));

    @Test
    void groupsUseOnlyThoseBelowThem() {
        for (JavaClass type : CLASSES) {
            String own = groupOf(type.getPackageName());
            assertThat(GROUPS).contains(own);
            assertThat(packagesUsedBy(type).map(ArchitectureTest::groupOf))
                    .as(type.getName())
                    .isSubsetOf(GROUPS.subList(0, GROUPS.indexOf(own) + 1));
        }
        slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void featuresAreApart() {
        String features = ROOT + "feature.";
        for (JavaClass type : CLASSES.that(resideInAPackage(features + "."))) {
            String own = type.getPackageName().substring(features.length());
            assertThat(packagesUsedBy(type)
                            .filter(name -> name.startsWith(features))
                            .map(name -> name.substring(features.length()))
                            .filter(name -> !name.equals(own)))
                    .as(type.getName())
                    .isSubsetOf(BUILDS_ON.getOrDefault(own, List.of()));
        }
    }

    @Test
    void theTestsOfTheApiSeeNothingElse() {
        JavaClasses tests = new ClassFileImporter().importPackages(ROOT + "api");
        assertThat(tests.stream().flatMap(ArchitectureTest::packagesUsedBy).map(ArchitectureTest::groupOf))
                .isNotEmpty()
                .isSubsetOf("api", "testing", "root", "model", "filter");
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
        Set<String> endings = Set.of(
                "done", "again", "giveBack", "park", "putOffFailure", "robotsLearned", "robotsMoved", "robotsFailed");
        assertThat(CLASSES.get(Frontier.class).getMethods().stream()
                        .filter(method -> endings.contains(method.getName())))
                .hasSameSizeAs(endings)
                .flatMap(JavaMethod::getCallsOfSelf)
                .map(call -> call.getOriginOwner().getSimpleName())
                .containsOnly("LeaseEnder");
    }

    @Test
    void oneClassListsTheStepsAndTheWaysToFetch() {
        assertThat(CLASSES.stream()
                        .filter(type -> !type.isInterface()
                                && (type.isAssignableTo(Step.class) || type.isAssignableTo(PageFetcher.class))))
                .isNotEmpty()
                .allSatisfy(type -> assertThat(type.getConstructorCallsToSelf())
                        .map(call -> call.getOriginOwner().getSimpleName())
                        .containsExactly("Features"));
    }

    @Test
    void everyPackageIsNullChecked() {
        assertThat(CLASSES).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    @Test
    void librariesStayBehindTheirPackages() {
        Map.of(
                        "org.rocksdb..",
                        "core.store",
                        "org.apache.pdfbox..",
                        "feature.content",
                        "picocli..",
                        "cli",
                        "ch.qos.logback..",
                        "cli",
                        "org.jsoup.parser..",
                        "pipeline.parse",
                        "org.netpreserve..",
                        "output.files",
                        "io.micrometer..",
                        "output.monitor",
                        "org.apache.lucene..",
                        "feature.search",
                        "io.modelcontextprotocol..",
                        "job.mcp",
                        "org.apache.kafka..",
                        "job.cluster")
                .forEach((library, owner) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(ROOT + owner)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }

    /** A program may run a crawl on that pool, which has one thread on a machine with two cores. */
    @Test
    void nothingWaitsForTheCommonPool() {
        noClasses()
                .should()
                .callMethod(ForkJoinPool.class, "commonPool")
                .orShould()
                .callMethod(Process.class, "onExit")
                .check(CLASSES);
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
                        .filter(type -> api.contains(groupOf(type.getPackageName()))
                                && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getPackageName)
                        .filter(name -> (name + ".").startsWith(ROOT))
                        .map(ArchitectureTest::groupOf))
                .hasSameElementsAs(api);
    }

    private static Stream<String> packagesUsedBy(JavaClass type) {
        return type.getDirectDependenciesFromSelf().stream()
                .map(dependency -> dependency.getTargetClass().getPackageName())
                .filter(name -> (name + ".").startsWith(ROOT));
    }

    /** Returns a package's group. */
    private static String groupOf(String packageName) {
        return packageName.startsWith(ROOT)
                ? packageName.substring(ROOT.length()).replaceFirst("\\..*", "")
                : "root";
    }
}
