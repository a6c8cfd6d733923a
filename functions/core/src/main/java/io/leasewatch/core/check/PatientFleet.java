package io.leasewatch.core.check;

import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.fleet.Fleet;
import io.leasewatch.core.fleet.ServiceId;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Limits every call of a {@link Fleet} with one {@link CallBudget}, for the reads that follow a look. It is a proxy so that
 * it covers methods that are added later. Each method is given up on separately, and separately for each cluster.
 */
public final class PatientFleet {
    private PatientFleet() {}

    public static Fleet of(Fleet fleet, CallBudget callBudget) {
        return (Fleet) Proxy.newProxyInstance(
                Fleet.class.getClassLoader(),
                new Class<?>[] {Fleet.class},
                (proxy, method, arguments) -> callBudget.call(
                        method.getName() + " " + cluster(arguments), () -> invoke(fleet, method, arguments)));
    }

    private static String cluster(Object @Nullable [] arguments) {
        Object first = arguments == null ? null : arguments[0];
        if (first instanceof ServiceId service) {
            return service.cluster();
        }
        return first instanceof String name && !name.startsWith("arn:") ? name : "";
    }

    private static Object invoke(Fleet fleet, Method method, Object @Nullable [] arguments) {
        try {
            return method.invoke(fleet, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method.toString(), e);
        }
    }
}
