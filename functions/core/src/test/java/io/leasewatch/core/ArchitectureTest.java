package io.leasewatch.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.ClassesShould;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.wake.Waker;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.leasewatch.core");

    /** Each package may use those before it. The root package, which has the errors, comes before all. */
    private static final List<String> ORDER = words("""
            text call reload fleet source policy receipt vaultlog holding finding compare judge route state restart rollout verify
            scan plan plan.rule alert check act wake sweep leak audit period""");

    private static final List<String> DECIDING =
            words("holding finding compare judge route restart rollout verify plan alert leak period");

    private static final int MOST_FILES = 30;

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    private static int place(JavaClass type) {
        String name = type.getPackageName().replaceFirst("io.leasewatch.core.?", "");
        assertThat(name.isEmpty() || ORDER.contains(name))
                .as("%s has a place in the order", name)
                .isTrue();
        return ORDER.indexOf(name);
    }

    private static ClassesShould noDecisionShould() {
        return noClasses()
                .that()
                .resideInAnyPackage(
                        DECIDING.stream().map(name -> "..core." + name + "..").toArray(String[]::new))
                .should();
    }

    @Test
    void coreUsesNoSdkAndNoFramework() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.leasewatch.core..", "java..", "org.jspecify..", "com.fasterxml.jackson..")
                .check(CORE);
    }

    @Test
    void coreOpensNoFileOrSocket() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("java.net..", "java.nio.file..")
                        // It only decodes text.
                        .and(DescribedPredicate.not(equivalentTo(URLDecoder.class))))
                .check(CORE);
    }

    @Test
    void eachPackageUsesOnlyEarlierOnes() {
        assertThat(CORE.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("io.leasewatch.core"))
                        .filter(use -> place(use.getTargetClass()) > place(use.getOriginClass()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void noPackageButThatOfTheSafetyRulesHasMoreThanThirtyFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("leasewatch.root"), "functions"))) {
            Map<Path, Long> sizes = files.filter(file -> file.toString().matches(".*/src/main/java/.*\\.java"))
                    .filter(file -> !file.getParent().endsWith("plan/rule"))
                    .collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
            assertThat(sizes)
                    .isNotEmpty()
                    .allSatisfy(
                            (folder, size) -> assertThat(size).as("%s", folder).isLessThanOrEqualTo(MOST_FILES));
        }
    }

    @Test
    void decisionsReadNoClockAndRollNoDice() {
        Pattern impure = Pattern.compile("java\\.time\\.\\w+\\.now|java\\.time\\.(Clock|InstantSource)\\..*"
                + "|java\\.lang\\.System\\..*|java\\..*[rR]andom.*");

        noDecisionShould()
                .accessTargetWhere(DescribedPredicate.describe(
                        "the target is a clock, the system or chance",
                        access -> impure.matcher(access.getTargetOwner().getName() + "." + access.getName())
                                .matches()))
                .check(CORE);
    }

    @Test
    void decisionsTouchNoOutsideSystem() {
        Set<Class<?>> ports = Set.of(
                Fleet.class,
                Restarter.class,
                Sources.class,
                Sources.Reader.class,
                Receipts.class,
                Store.class,
                EventStore.class,
                ReloadSender.class,
                EventPublisher.class,
                Waker.class,
                Workers.class);

        noDecisionShould()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are ports", type -> ports.stream().anyMatch(type::isEquivalentTo)))
                .check(CORE);
    }
}
