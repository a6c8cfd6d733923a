<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leasewatch</groupId>
    <artifactId>leasewatch</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>leasewatch-core</artifactId>
  <description>The model and every decision. No SDK and no framework.</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <forkCount>2</forkCount>
    <mutate>io.leasewatch.core.holding.*,io.leasewatch.core.finding.*,io.leasewatch.core.compare.*,io.leasewatch.core.judge.*,io.leasewatch.core.plan.*,io.leasewatch.core.alert.*,io.leasewatch.core.restart.*,io.leasewatch.core.rollout.*,io.leasewatch.core.route.*,io.leasewatch.core.verify.*,io.leasewatch.core.check.Review,io.leasewatch.core.act.Claims,io.leasewatch.core.wake.NextLook</mutate>
  </properties>

  <build>
    <plugins>
      <!-- The simulation runs in the same in-memory world as this module's tests. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <!-- The launcher compiles no tests, and Maven still resolves this jar for the modules that it builds. -->
              <skip>false</skip>
              <includes><include>io/leasewatch/core/world/**</include></includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- mvn -Dquick -pl functions/core test-compile pitest:mutationCoverage -->
      <plugin>
        <groupId>org.pitest</groupId>
        <artifactId>pitest-maven</artifactId>
        <version>1.30.2</version>
        <dependencies>
          <dependency>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-junit5-plugin</artifactId>
            <version>1.2.3</version>
          </dependency>
        </dependencies>
        <configuration>
          <targetClasses>${mutate}</targetClasses>
          <targetTests>io.leasewatch.core.*</targetTests>
          <excludedTestClasses>*.ArchitectureTest,*.ItemSizeTest,*.policy.*,*.receipt.*</excludedTestClasses>
          <mutationThreshold>95</mutationThreshold>
          <outputFormats>HTML,CSV</outputFormats>
          <timeoutConstant>20000</timeoutConstant>
          <jvmArgs>-XX:TieredStopAtLevel=1,-XX:+UseSerialGC,-Dleasewatch.root=${maven.multiModuleProjectDirectory}</jvmArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
