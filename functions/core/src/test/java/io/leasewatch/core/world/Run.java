package io.leasewatch.core.world;

import static java.time.Duration.ofSeconds;

import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.Deadline;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.Restarter;
import io.leasewatch.core.fleet.TaskList;
import io.leasewatch.core.receipt.Receipts;
import io.leasewatch.core.reload.OrderTable;
import io.leasewatch.core.reload.Outcome;
import io.leasewatch.core.reload.ReloadSender;
import io.leasewatch.core.source.Answer;
import io.leasewatch.core.source.Sources;
import io.leasewatch.core.state.EventStore;
import io.leasewatch.core.state.Store;
import io.leasewatch.core.sweep.EventPublisher;
import io.leasewatch.core.text.Times;
import io.leasewatch.core.vaultlog.VaultLog;
import io.leasewatch.core.wake.Waker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One invocation of a function. Every outside call goes through it. Once it has crashed or timed out, it makes no more. */
public final class Run {
    /** The function is killed. No handler in the product may catch this. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;

        Killed() {
            super("killed", null, false, false);
        }
    }

    public final Instant start;

    /** The KV v2 secrets whose metadata Vault has given it. */
    public final Set<String> secretsSeen = new HashSet<>();

    /** The calls that have met a fault. */
    public final Set<String> faulted = new HashSet<>();

    final Instant end;
    final Duration skew;
    private final World world;
    private final String name;
    private boolean dead;

    Run(World world, String name, Duration timeout) {
        this.world = world;
        this.name = name;
        this.start = world.time.now();
        this.end = start.plus(timeout);
        this.skew = world.skew.get();
    }

    /** A port whose calls are those of whichever run is executing. */
    static <T> T through(World world, Class<T> port, T target) {
        return port.cast(Proxy.newProxyInstance(
                port.getClassLoader(),
                new Class<?>[] {port},
                (proxy, method, arguments) -> world.caller.call(target, method, arguments)));
    }

    /** Empty if the function failed or was killed. */
    <T> Optional<T> execute(Supplier<T> function) {
        Run overtaken = world.caller;
        world.caller = this;
        try {
            // The run that this one overtakes has its deadline on the same thread. The handlers set their own like
            // this.
            Instant last = end.plus(skew).minusMillis(400);
            return Optional.of(Deadline.NONE.call(
                    () -> Deadline.at(last, world.time.clock(() -> skew)).call(function)));
        } catch (Killed | Unavailable e) {
            return Optional.empty();
        } finally {
            world.caller = overtaken;
        }
    }

    private Object call(Object target, Method method, Object[] arguments) {
        if (dead) {
            throw new Killed();
        }
        String call = Calls.NAMES.get(method);
        if (call.equals("Store.takeDamaged")) {
            // It reads only what the function has in memory.
            return invoke(target, method, arguments);
        }
        Fault fault = world.faults.apply(call);
        List<Object> given = arguments == null ? List.of() : Arrays.asList(arguments);
        fault = takeTime(call, given, fault);
        if (fault != Fault.NONE) {
            faulted.add(call);
            world.time.note(name, "meets " + fault + " at " + call);
        }
        world.time.pass(fault == Fault.STALL ? ofSeconds(30) : world.latency);
        if (fault == Fault.CRASH_BEFORE || world.time.reached(end)) {
            throw kill();
        }
        boolean remedy = List.of(Outcome.class, Restarter.Protected.class).contains(method.getReturnType());
        Object answer = switch (fault) {
            case ERROR, THROTTLED, LOST_REQUEST -> null;
            case LANDS_LATE -> {
                if (remedy) {
                    world.time.after(ofSeconds(4), () -> execute(() -> invoke(target, method, arguments)));
                }
                yield null;
            }
            default -> invoke(target, method, arguments);
        };
        return switch (fault) {
            case NONE, STALL -> {
                world.delays.answered(call, given);
                if (answer instanceof Answer.Kv2 secret) {
                    secretsSeen.add(secret.name());
                }
                yield answer;
            }
            case MISSING -> withoutTheFirst(call, answer);
            case CRASH_AFTER -> throw kill();
            default -> failure(call, fault, arguments);
        };
    }

    /** Lets the call's delay pass, and returns the fault that it meets then. */
    private Fault takeTime(String call, List<Object> arguments, Fault fault) {
        if (world.delays.staysInside(call, arguments)) {
            return fault;
        }
        Duration allowed = Deadline.current().left(Delays.timeout(call, arguments));
        if (allowed.isZero()) {
            return Fault.LOST_REQUEST;
        }
        Duration delay = world.delays.of.apply(call, arguments);
        if (!delay.isZero()) {
            world.time.pass(Times.min(delay, allowed));
        }
        return delay.compareTo(allowed) > 0 && fault == Fault.NONE ? Fault.LOST_REPLY : fault;
    }

    private static Object invoke(Object target, Method method, Object[] arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Unavailable refusal) {
                throw refusal;
            }
            throw e.getCause() instanceof AssertionError breach ? breach : new AssertionError(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }

    private Killed kill() {
        dead = true;
        world.time.note(name, "is killed");
        return new Killed();
    }

    private static Object withoutTheFirst(String call, Object answer) {
        return switch (call) {
            case "Fleet.tasks" -> ((List<?>) answer).stream().skip(1).toList();
            case "Fleet.services", "Fleet.hosts" -> {
                var rest = new TreeMap<>((Map<?, ?>) answer);
                rest.pollFirstEntry();
                yield rest;
            }
            case "Fleet.taskPage" -> {
                var page = (TaskList.Page) answer;
                yield new TaskList.Page(page.arns().stream().skip(1).toList(), page.next());
            }
            default -> answer;
        };
    }

    /** Each port fails in the way that its contract gives. */
    private static Object failure(String call, Fault fault, Object[] arguments) {
        return switch (call) {
            case "Restarter.redeploy", "Restarter.stop", "Restarter.scale", "Restarter.release", "ReloadSender.send" ->
                switch (fault) {
                    case ERROR -> Ecs.refusal();
                    case THROTTLED -> Outcome.neverStarted("throttled");
                    default -> Outcome.unknown("no reply came");
                };
            case "Restarter.protect" ->
                new Restarter.Protected((Outcome) failure("Restarter.release", fault, arguments), Set.of());
            case "ReloadSender.collect" -> Outcome.pending((String) arguments[1]);
            case "Reader.ask" -> Answer.Unreachable.byFault("Vault did not answer");
            case "Reader.expect" -> null;
            case "Reader.vaultIdentity" -> Optional.empty();
            case "EventPublisher.publish" -> arguments[0];
            default -> throw new Unavailable(call + " failed");
        };
    }

    private static final class Calls {
        static final Map<Method, String> NAMES = Stream.of(
                        Fleet.class,
                        Restarter.class,
                        ReloadSender.class,
                        OrderTable.class,
                        Sources.Reader.class,
                        Store.class,
                        Receipts.class,
                        EventStore.class,
                        EventPublisher.class,
                        VaultLog.Arriving.class,
                        Waker.class)
                .flatMap(port -> Stream.of(port.getMethods()))
                .collect(Collectors.toMap(
                        method -> method,
                        method -> method.getDeclaringClass().getSimpleName() + "." + method.getName()));
    }
}
