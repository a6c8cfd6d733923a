package io.leasewatch.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.ClassesShould;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.wake.Waker;
import java.net.URLDecoder;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.leasewatch.core");

    private static ClassesShould noDecisionShould() {
        return noClasses()
                .that()
                .resideInAnyPackage(
                        "..core.observe.holding..",
                        "..core.judge..",
                        "..core.leak..",
                        "..core.plan..",
                        "..core.verify..",
                        "..core.rollout..",
                        "..core.route..",
                        "..core.period..")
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
    void itsPackagesHaveNoCycles() {
        slices().matching("io.leasewatch.core.(*)..").should().beFreeOfCycles().check(CORE);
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
