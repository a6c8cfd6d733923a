package io.leasewatch.core.scan;

import io.leasewatch.core.Bugs;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.call.Memo;
import io.leasewatch.core.call.Workers;
import io.leasewatch.core.holding.HeldCredential;
import io.leasewatch.core.holding.ObservedTask;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Question;
import io.leasewatch.core.source.Sources;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the sources each question once. Vault's answers are used only if it is the cluster that earlier sweeps saw. */
final class SourceLookups {
    private static final int QUESTIONS_AT_ONCE_A_PAGE = 4;
    private static final int QUESTIONS_AT_ONCE = 32;
    private static final Answer OTHER_CLUSTER =
            Answer.Unreachable.byFault("this is not the Vault cluster or namespace that was"
                    + " seen before; correct the address, or after a failover run: leasewatch reset --vault");
    private static final Answer UNIDENTIFIED =
            Answer.Unreachable.byFault("Vault did not say which cluster it is, so its answers are not believed");
    private static final Answer CUT_OFF =
            Answer.Unreachable.byFault("the source did not answer before the sweep's time ran out");

    private final Sources.Reader reader;
    private final TermLookups terms;
    private final Scope scope;
    private final @Nullable String knownVault;
    private final Workers workers;
    private final CallBudget callBudget;
    private final Clock clock;
    private final Instant promptUntil;
    private final LookupQueue later;
    /** For each question, the first cluster that raised it. */
    private final Map<Question, String> raised = new ConcurrentHashMap<>();

    private final Map<Question, Answer> answers = new ConcurrentHashMap<>();
    /** For each lane that has been tried, whether it has given a usable answer. */
    private final Map<LookupGroup, Boolean> answering = new ConcurrentHashMap<>();

    private final Set<Question> outOfTime = new HashSet<>();
    private final Set<Question> rateLimited = ConcurrentHashMap.newKeySet();
    private final Set<Gap> gaps = ConcurrentHashMap.newKeySet();
    private final Memo<String, Optional<String>> identity = new Memo<>();
    private volatile @Nullable String seenVault;
    /** A cluster with a task whose replacement would need Vault in order to start. */
    private volatile @Nullable String needsVault;

    /** @param promptUntil after this, {@link #askAbout} leaves every question to {@link #finish} */
    SourceLookups(
            Sources.Reader reader,
            TermLookups terms,
            Scope scope,
            @Nullable String knownVault,
            Workers workers,
            CallBudget callBudget,
            Clock clock,
            Instant promptUntil) {
        this.reader = reader;
        this.terms = terms;
        this.scope = scope;
        this.knownVault = knownVault;
        this.workers = workers;
        this.callBudget = callBudget;
        this.clock = clock;
        this.promptUntil = promptUntil;
        this.later = new LookupQueue(workers, clock);
    }

    /**
     * Asks Vault at once, while the receipts are newest. Injected secrets wait for {@link #finish}: they have no deadline
     * of their own, and must not use up the time for leases.
     */
    void askAbout(List<ObservedTask> tasks, int pages) {
        List<Question> questions = new ArrayList<>();
        for (ObservedTask task : tasks) {
            String cluster = task.task().service().cluster();
            if (needsVault == null && needsVaultToStart(task)) {
                needsVault = cluster;
            }
            guarded(
                    cluster,
                    () -> questionsOf(task)
                            .filter(question -> raised.putIfAbsent(question, cluster) == null)
                            .forEach(questions::add));
        }
        if (questions.isEmpty()) {
            return;
        }
        guarded(tasks.get(0).task().service().cluster(), () -> reader.expect(questions));
        var now = new LookupQueue(workers, clock);
        questions.forEach(question -> (LookupGroup.of(question).ofVault() ? now : later).add(question));
        now.work(promptUntil, QUESTIONS_AT_ONCE_A_PAGE * pages, this::ask);
        now.waiting().forEach(later::add);
    }

    /** Asks what is still open. */
    void finish(Instant deadline) {
        if (needsVault != null) {
            guarded(needsVault, () -> {
                if (identity.get("", unused -> reader.vaultIdentity()).isEmpty()) {
                    answers.computeIfAbsent(Question.VAULT_ITSELF, reader::ask);
                }
            });
        }
        later.work(deadline, QUESTIONS_AT_ONCE, this::ask);
        for (Question question : later.waiting()) {
            // Asking a silent source first next time would not help, and would keep the sweeps from moving on.
            if (answering.getOrDefault(LookupGroup.of(question), true)) {
                outOfTime.add(question);
            } else {
                answers.putIfAbsent(question, CUT_OFF);
            }
        }
    }

    /** Puts Vault's answers in the place of remembered ones. */
    void askAgain(Collection<Question> questions, Instant deadline) {
        terms.doubt(questions);
        var again = new LookupQueue(workers, clock);
        for (Question question : questions) {
            answers.put(question, CUT_OFF);
            again.add(question);
        }
        Deadline.at(deadline, clock).run(() -> again.work(deadline, QUESTIONS_AT_ONCE, this::ask));
    }

    TermLookups terms() {
        return terms;
    }

    boolean ranOutOfTimeFor(ObservedTask task) {
        return !outOfTime.isEmpty() && raises(task, outOfTime::contains);
    }

    /** Whether a quota refused one of the task's questions, and let others like it through. */
    boolean wasRateLimitedFor(ObservedTask task) {
        return raises(
                task,
                question -> rateLimited.contains(question) && answering.getOrDefault(LookupGroup.of(question), false));
    }

    boolean metAQuota() {
        return !rateLimited.isEmpty();
    }

    Map<Question, Answer> answers() {
        return answers;
    }

    List<Gap> gaps() {
        return gaps.stream().sorted(Comparator.comparing(Gap::toString)).toList();
    }

    @Nullable
    String seenVault() {
        return seenVault;
    }

    private boolean ask(Question question, Instant turnEnds) {
        LookupGroup group = LookupGroup.of(question);
        Answer answer;
        boolean ended = true;
        try {
            if (group.ofVault()) {
                // Vault's adapter gives up by itself on what is silent. A long call is one that waits for a quota.
                Deadline deadline = Deadline.at(turnEnds.plus(callBudget.longestCall()), clock);
                answer = deadline.call(() -> ofVault(question));
                ended = !(answer instanceof Answer.Unreachable && deadline.passed());
            } else {
                answer = callBudget.call(
                        group.toString(), () -> reader.ask(question), Answer.Unreachable.class::isInstance);
            }
        } catch (CallBudget.OutOfTime e) {
            answer = CUT_OFF;
            ended = false;
        } catch (RuntimeException e) {
            answer = Answer.Unreachable.byFault(noteBug(Objects.requireNonNull(raised.get(question)), e));
        }
        answers.put(question, answer);
        answering.merge(group, !(answer instanceof Answer.Unreachable), Boolean::logicalOr);
        if (ended && answer instanceof Answer.Unreachable refusal && refusal.rateLimited()) {
            rateLimited.add(question);
        }
        // Once the deadline has passed, asking again before the lane's turn is over would only spin.
        return ended || clock.instant().isBefore(turnEnds);
    }

    private void guarded(String cluster, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            noteBug(cluster, e);
        }
    }

    private String noteBug(String cluster, RuntimeException error) {
        String bug = Bugs.describe(error);
        gaps.add(new Gap(cluster, "a source could not be asked: " + bug));
        return bug;
    }

    private boolean raises(ObservedTask task, Predicate<Question> which) {
        try {
            return questionsOf(task).anyMatch(which);
        } catch (RuntimeException e) {
            // It was reported when the task was first read.
            return false;
        }
    }

    private static boolean needsVaultToStart(ObservedTask task) {
        return task.task().running() && !task.held().isEmpty() && task.mentionsVault();
    }

    /** What the process has not loaded and the file does not have matters only to a search for holders. */
    private Stream<Question> questionsOf(ObservedTask task) {
        Stream<Question> held = Stream.concat(task.held().stream(), task.unwatched().stream())
                .flatMap(secret -> secret.credentials().stream())
                .filter(each -> each.use() != HeldCredential.Use.OTHER || scope.holders())
                .flatMap(HeldCredential::questions);
        Stream<Question> toStart = task.neededOnlyToStart().stream()
                .map(secret -> new Question.OfInjected(Objects.requireNonNull(secret.valueFrom())));
        return scope.judges(task.task()) ? Stream.concat(held, toStart) : Stream.empty();
    }

    private Answer ofVault(Question question) {
        Optional<String> vault = identity.get("", unused -> reader.vaultIdentity());
        vault.ifPresent(id -> seenVault = id);
        if (knownVault == null || knownVault.equals(vault.orElse(null))) {
            return vault.isPresent() ? terms.ask(question, vault.get()) : reader.ask(question);
        }
        if (vault.isPresent()) {
            return OTHER_CLUSTER;
        }
        // Vault is asked anyway, because its own error, such as "sealed", tells an operator more than ours does.
        return reader.ask(question) instanceof Answer.Unreachable reason ? reason : UNIDENTIFIED;
    }
}
