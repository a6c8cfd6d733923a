/**
 * Carries signals and scripts into containers through Systems Manager: by Run Command on hosts that run Docker, and by
 * ECS Exec everywhere else. Neither call is idempotent, so each goes out once, and doubt is reported as doubt.
 */
@NullMarked
package io.leasewatch.adapters.ssm;

import org.jspecify.annotations.NullMarked;
