UNWIND $entities AS row
MERGE (e:Entity {kb_id: row.kb_id})
SET e += row
// Neo4j Browser can colour a node only by its labels.
REMOVE e:PersonEntity:OrganisationEntity:PlaceEntity:DateEntity
SET e:$(CASE row.type WHEN 'PERSON' THEN ['PersonEntity'] WHEN 'ORG' THEN ['OrganisationEntity']
        WHEN 'GPE', 'LOC', 'FAC' THEN ['PlaceEntity'] WHEN 'DATE' THEN ['DateEntity'] ELSE [] END)
