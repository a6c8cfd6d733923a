package io.leasewatch.core.scan;

import io.leasewatch.core.Bugs;
import io.leasewatch.core.Unavailable;
import io.leasewatch.core.call.CallBudget;
import io.leasewatch.core.fleet.ServiceId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** What could not be read in one cluster, and which services may have unseen tasks because of it. */
final class ClusterFaults {
    private final String cluster;
    private final Set<String> details = new TreeSet<>();
    private final Set<ServiceId> affected = new HashSet<>();
    private int ofCluster;

    ClusterFaults(String cluster) {
        this.cluster = cluster;
    }

    /** Records whatever the read throws. Returns false only if the look ran out of time. */
    boolean attempt(Runnable read) {
        try {
            read.run();
        } catch (CallBudget.OutOfTime e) {
            ofCluster("time ran out before this cluster was read; raise SweepTimeout, SweepMemory or EcsRateShare");
            return false;
        } catch (Unavailable e) {
            ofCluster(e.why());
        } catch (RuntimeException e) {
            ofCluster("part of this cluster could not be read: " + Bugs.describe(e));
        }
        return true;
    }

    /** Does the work for all items at once. After an unexpected exception it tries each half, to find the items at fault. */
    static <T> void isolating(List<T> items, Consumer<List<T>> work, BiConsumer<T, String> atFault) {
        try {
            if (!items.isEmpty()) {
                work.accept(items);
            }
        } catch (Unavailable e) {
            throw e;
        } catch (RuntimeException e) {
            if (items.size() == 1) {
                atFault.accept(items.get(0), Bugs.describe(e));
            } else {
                isolating(items.subList(0, items.size() / 2), work, atFault);
                isolating(items.subList(items.size() / 2, items.size()), work, atFault);
            }
        }
    }

    /** A fault that may hide a task of any service. */
    synchronized void ofCluster(String detail) {
        details.add(detail);
        ofCluster++;
    }

    /** A fault that may hide a task of this service, and of no other. */
    synchronized void hiding(ServiceId service, String detail) {
        details.add(detail);
        affected.add(service);
    }

    void bug(ServiceId service, String bug) {
        hiding(service, service.name() + " could not be read: " + bug);
    }

    /** How many faults of the whole cluster there have been. */
    synchronized int count() {
        return ofCluster;
    }

    /** @param readApart whether the service was read on its own, so that the cluster's faults don't concern it */
    synchronized boolean noneHides(ServiceId service, boolean readApart) {
        return (readApart || ofCluster == 0) && !affected.contains(service);
    }

    synchronized List<Gap> gaps() {
        return details.stream().map(detail -> new Gap(cluster, detail)).toList();
    }
}
