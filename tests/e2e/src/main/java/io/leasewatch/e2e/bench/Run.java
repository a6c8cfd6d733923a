package io.leasewatch.e2e.bench;

import io.leasewatch.sandbox.aws.Calls;
import io.leasewatch.sandbox.lambda.Invocation;
import io.leasewatch.sandbox.lambda.LambdaFunction;
import io.leasewatch.sandbox.stack.Stack;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One invocation, with its calls to AWS and the CPU seconds that the function, Vault and the stand-ins spent meanwhile. */
record Run(Invocation invocation, Calls calls, double cpu, double vaultCpu, double sandboxCpu) {

    static Run of(Stack stack, LambdaFunction function, Supplier<Invocation> invoke) {
        double cpu = Machine.cpuSeconds(function.processes().stream());
        double vault = Machine.cpuSeconds(Machine.children("vault"));
        double sandbox = Machine.cpuSeconds(Stream.of(ProcessHandle.current()));
        Invocation invocation = invoke.get();
        return new Run(
                invocation,
                stack.calls().by(function.caller()).since(invocation.at()),
                Machine.cpuSeconds(function.processes().stream()) - cpu,
                Machine.cpuSeconds(Machine.children("vault")) - vault,
                Machine.cpuSeconds(Stream.of(ProcessHandle.current())) - sandbox);
    }

    /** From the request to the result, with the start of a new instance if it took one. */
    double seconds() {
        return Samples.seconds(invocation.init().plus(invocation.duration()));
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%.2f s; CPU: function %.2f s, Vault %.2f s, stand-ins %.2f s",
                seconds(),
                cpu,
                vaultCpu,
                sandboxCpu);
    }
}
