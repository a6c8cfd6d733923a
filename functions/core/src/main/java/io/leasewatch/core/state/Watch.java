package io.leasewatch.core.state;

import io.leasewatch.core.fleet.ServiceId;
import io.leasewatch.core.source.Change;
import java.util.Set;

/** A source for the pulse to poll: the version that a sweep last saw, and the services that read it. */
public record Watch(String path, Change seen, Set<ServiceId> services) {}
