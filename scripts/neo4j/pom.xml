<!-- Neo4j Community is GPL. It is fetched for tests and for trying the backend, and is never packaged. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>aip</groupId>
  <artifactId>local-neo4j</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>2026.10.2</version>
      <exclusions>
        <!-- Only the import of Parquet files uses it, and not every mirror has it. -->
        <exclusion>
          <groupId>blue.strategic.parquet</groupId>
          <artifactId>parquet-floor</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
