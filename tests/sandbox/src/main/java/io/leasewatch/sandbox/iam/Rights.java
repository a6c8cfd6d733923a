package io.leasewatch.sandbox.iam;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What one role may do, and what it has done and tried. */
public final class Rights {
    private final List<Statement> statements;
    private final Set<Grant> used = ConcurrentHashMap.newKeySet();
    private final List<Access> refused = new CopyOnWriteArrayList<>();

    public Rights(List<Statement> statements) {
        this.statements = List.copyOf(statements);
    }

    /** Decides as IAM does, and notes either the grants that allowed it or the refusal. */
    public boolean use(Access access) {
        if (!allows(access)) {
            refused.add(access);
            return false;
        }
        statements.forEach(statement -> used.addAll(statement.covering(access)));
        return true;
    }

    /** Decides, and notes nothing. */
    public boolean allows(Access access) {
        List<Statement> covering =
                statements.stream().filter(s -> !s.covering(access).isEmpty()).toList();
        return !covering.isEmpty() && covering.stream().allMatch(Statement::allows);
    }

    /** All that the role was granted. */
    public List<Grant> granted() {
        return statements.stream()
                .filter(Statement::allows)
                .flatMap(Statement::grants)
                .toList();
    }

    /** The grants that have allowed a call. */
    public Set<Grant> used() {
        return Set.copyOf(used);
    }

    /** What the role tried and was not granted. */
    public List<Access> violations() {
        return List.copyOf(refused);
    }
}
