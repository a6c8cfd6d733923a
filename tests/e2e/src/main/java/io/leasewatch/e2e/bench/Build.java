package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.Checkout;
import io.leasewatch.sandbox.Sandbox;
import java.nio.file.Path;

/**
 * A checkout whose template and functions are measured. The sandbox, the hook and the workload are always this one's.
 *
 * @param name what its figures are printed under, and its stack's name
 */
record Build(String name, Path root) {
    static final String JAR = "functions/lambda/target/leasewatch-lambda.jar";

    static Build current() {
        return new Build("this-build", Checkout.root());
    }

    static Build other(Path root) {
        return new Build("other-build", root.toAbsolutePath());
    }

    /** Only this checkout is held to the targets. */
    boolean isCurrent() {
        return equals(current());
    }

    /** Has the stack of this name deployed from this checkout, and gives the name. */
    String stackIn(Sandbox sandbox) {
        sandbox.stacks().takeFrom(name, root);
        return name;
    }

    @Override
    public String toString() {
        return name.replace('-', ' ');
    }
}
